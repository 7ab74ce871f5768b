package report_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"sayso/app/report"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/render/locale"
)

// questions compiles a schema, and checks that it takes the answers.
func questions(t *testing.T, schema string, answers ...string) *form.Question {
	t.Helper()
	f, err := form.Compile([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	env := form.Env{Locale: locale.NewSet().Pick("en"), Zone: time.UTC}
	for _, answer := range answers {
		if _, faults := f.Check(env, parse(t, answer)); len(faults) > 0 {
			t.Fatalf("%s is no answer: %v", answer, faults)
		}
	}
	return f.Questions(env)
}

func parse(t *testing.T, text string) *jsontree.Value {
	t.Helper()
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func summarise(t *testing.T, schema string, answers ...string) wire.Summary {
	t.Helper()
	tallier := report.NewTallier(questions(t, schema, answers...))
	for _, answer := range answers {
		tallier.Add(parse(t, answer))
	}
	return tallier.Summary()
}

// Each case is one field, x, with its values, and ' for ".
func TestTallies(t *testing.T) {
	for name, c := range map[string]struct{ field, values, want string }{
		"free text":       {`{'type':['string','null']}`, `'a' null '' 'b'`, `'/x':{'answered':2}`},
		"nobody answered": {`{'type':'boolean'}`, ``, `'/x':{'answered':0,'counts':[{'value':true,'count':0},{'value':false,'count':0}]}`},
		"equal as JSON": {
			`{'enum':['2',2]}`, `2.0 2 '2'`, `'/x':{'answered':3,'counts':[{'value':2,'count':2},{'value':'2','count':1}],'min':2.0,'mean':2,'max':2.0}`,
		},
		"decimals":     {`{'type':'number'}`, `0.10 0.2 -0.15`, `'/x':{'answered':3,'min':-0.15,'mean':0.05,'max':0.2}`},
		"huge numbers": {`{'type':'number'}`, `1e400 3e400`, `'/x':{'answered':2,'min':1e400,'mean':2e+400,'max':3e400}`},
		"long numbers": {
			`{'type':'integer'}`, `90071992547409931 90071992547409930`,
			`'/x':{'answered':2,'min':90071992547409930,'mean':9.00719925474099e+16,'max':90071992547409931}`,
		},
		"a rating": {
			`{'type':'integer','minimum':1,'maximum':3}`, `3 3 1`,
			`'/x':{'answered':3,'counts':[{'value':3,'count':2},{'value':1,'count':1},{'value':2,'count':0}],'min':1,'mean':2.33333333333333,'max':3}`,
		},
		"several, each once": {
			`{'type':'array','items':{'enum':['a','b']}}`, `['a','a','b'] ['b'] []`,
			`'/x':{'answered':3,'counts':[{'value':'b','count':2},{'value':'a','count':1}]}`,
		},
		"a ranking": {
			`{'type':'array','items':{'enum':['a','b','c']},'x-sayso':{'widget':'rank'}}`, `['b','a'] ['b','a'] ['a','b']`,
			`'/x':{'answered':3,'counts':[{'value':'b','count':3,'first':2,'meanRank':1.33},{'value':'a','count':3,'first':1,'meanRank':1.67},{'value':'c','count':0}]}`,
		},
		"an option or one's own words": {
			`{'anyOf':[{'enum':['a']},{'type':'string','title':'Other'}]}`, `'a' 'mine'`, `'/x':{'answered':2,'counts':[{'value':'a','count':1}],'other':1}`,
		},
		"countries": {`{'type':'string','x-sayso':{'widget':'country'}}`, `'JP' 'JP'`, `'/x':{'answered':2,'counts':[{'value':'JP','count':2}]}`},
		"nested":    {`{'properties':{'a/b':{'type':'number'}}}`, `{'a/b':1} {}`, `'/x/a~1b':{'answered':1,'min':1,'mean':1,'max':1}`},
		"rows": {
			`{'type':'array','items':{'properties':{'n':{'type':'number'}}}}`, `[{'n':1},{'n':2}]`,
			`'/x':{'answered':1},'/x/*/n':{'answered':2,'min':1,'mean':1.5,'max':2}`,
		},
		"a tuple": {
			`{'type':'array','prefixItems':[{'type':'string'},{'type':'number'}]}`, `['a',4]`,
			`'/x':{'answered':1},'/x/0':{'answered':1},'/x/1':{'answered':1,'min':4,'mean':4,'max':4}`,
		},
		"branches": {
			`{'oneOf':[{'properties':{'by':{'const':'car'},'plate':{'type':'string'}},'required':['by']},{'properties':{'by':{'const':'foot'}},'required':['by']}]}`,
			`{'by':'foot'}`, `'/x/by':{'answered':1,'counts':[{'value':'foot','count':1},{'value':'car','count':0}]},'/x/plate':{'answered':0}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			quoted := strings.NewReplacer("'", `"`).Replace
			var answers []string
			for value := range strings.FieldsSeq(c.values) {
				answers = append(answers, quoted(`{'x':`+value+`}`))
			}
			if got := string(wire.Encode(summarise(t, quoted(`{'properties':{'x':`+c.field+`}}`), answers...))); got != quoted("{"+c.want+"}") {
				t.Errorf("got  %s\nwant {%s}", got, quoted(c.want))
			}
		})
	}
}

func TestTalliesCarryLabels(t *testing.T) {
	summary := summarise(t, `{"properties":{"trip":{"title":"Your trip","properties":{
		"goesBy":{"oneOf":[{"const":"r","title":"Rail"},{"const":"a","title":"Air"}]},
		"when":{"type":"array","items":{"enum":["2027-03-01T09:00:00Z"]},"x-sayso":{"widget":"slots"}}}}}}`, `{"trip":{"goesBy":"a"}}`)
	got := []string{summary[0].Label, summary[0].Counts[0].Label, summary[1].Counts[0].Label}
	if want := []string{"Your trip: Goes by", "Air", "Monday, 1 March 2027, 09:00"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASummaryKeepsItsOrderThroughJSON(t *testing.T) {
	const text = `{"/z":{"answered":1,"min":1.50,"mean":1.5,"max":1.50},"/a":{"answered":1,"counts":[{"value":null,"count":1}]}}`
	var summary wire.Summary
	if err := json.Unmarshal([]byte(text), &summary); err != nil || string(wire.Encode(summary)) != text {
		t.Errorf("got %s, %v", wire.Encode(summary), err)
	}
}

// Each case gives the fields' columns, as label=cell, with ' for ".
func TestColumns(t *testing.T) {
	for name, c := range map[string]struct{ schema, answer, want string }{
		"the form's order": {
			`{'properties':{'z':{'type':'boolean'},'shipTo':{'properties':{'city':{'type':'string'}}},'a':{'type':'number'}}}`,
			`{'a':1.50,'shipTo':{'city':'Oslo'},'z':false}`, `Z=false|Ship to: City=Oslo|A=1.50`,
		},
		"a condition's field follows its cause": {
			`{'properties':{'pet':{'type':'boolean'},'last':{'type':'string'}},'if':{'properties':{'pet':{'const':true}},'required':['pet']},` +
				`'then':{'properties':{'kind':{'type':'string'}},'required':['kind']}}`, `{'pet':true,'kind':'cat'}`, `Pet=true|Kind=cat|Last=`,
		},
		"lists": {
			`{'additionalProperties':false,'properties':{'a':{'items':{'type':'string'}},'b':{'items':{'type':'string'}},'c':{'items':{'properties':{'n':{'type':'number'}}}}}}`,
			`{'a':['x','y'],'b':['x; y',''],'c':[{'n':1}]}`, `A=x; y|B=['x; y','']|C=[{'n':1}]`,
		},
		"keys of the person's own": {
			`{'properties':{'a':{'type':'string'}},'additionalProperties':{'type':'number'}}`, `{'a':'x','b':2}`, `A=x|Other answers={'b':2}`,
		},
		"an object or a text": {
			`{'properties':{'a':{'oneOf':[{'type':'string'},{'type':'object','properties':{'b':{'type':'string'}}}]}}}`, `{'a':'x'}`, `A: B=|A=x`,
		},
		"a tree": {
			`{'properties':{'name':{'type':'string'},'boss':{'$ref':'#'}}}`, `{'name':'a','boss':{'name':'b'}}`, `Name=a|Boss={'name':'b'}`,
		},
		"no object":  {`{'type':'integer'}`, `7`, `Answer=7`},
		"same label": {`{'properties':{'comment':{'type':'string'},'a':{'title':'A'},'b':{'title':'A'}}}`, `{}`, `Comment (/comment)=|A (/a)=|A (/b)=`},
	} {
		t.Run(name, func(t *testing.T) {
			quoted := strings.NewReplacer("'", `"`).Replace
			table := report.NewTable(report.Layout{Questions: questions(t, quoted(c.schema), quoted(c.answer))})
			var got []string
			for i, cell := range table.Row(&wire.Response{Data: wire.JSON(quoted(c.answer))}) {
				if table.Columns[i].Question != nil {
					got = append(got, table.Columns[i].Label+"="+cell.Text)
				}
			}
			if strings.Join(got, "|") != quoted(c.want) {
				t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), quoted(c.want))
			}
		})
	}
}

func TestAFormulaStaysText(t *testing.T) {
	format := report.CSV(report.NewTable(report.Layout{Questions: questions(t, `{"title":"=A1"}`)}))
	if want := "\uFEFF" + `"Response ID","Submitted at","'=A1","Comment"` + "\r\n"; string(format.Start) != want {
		t.Errorf("the header is %q", format.Start)
	}
	for answer, want := range map[string]string{
		`"=1+1"`: `"'=1+1"`, `"+49 30"`: `"'+49 30"`, `"-5"`: `"'-5"`, `"@a"`: `"'@a"`, `" \n=1"`: "\"' \n=1\"", `"\ta"`: "\"'\ta\"", `"＝1"`: `"'＝1"`,
		`"'=1"`: `"''=1"`, `"'tis"`: `"'tis"`, `"a;=1"`: `"a;=1"`, `"a\r\"b\""`: "\"a\r\"\"b\"\"\"", `-5.0`: `-5.0`, `[-1,2]`: `"'-1; 2"`, `null`: ``,
	} {
		got := string(format.Append(nil, &wire.Response{Data: wire.JSON(answer)}))
		if got != `,"0001-01-01T00:00:00Z",`+want+",\r\n" {
			t.Errorf("%s gives %q, want the cell %q", answer, got, want)
		}
	}
}
