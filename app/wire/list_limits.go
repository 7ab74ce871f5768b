package wire

// How many people one request can name.
const (
	MaxRecipients = 10_000
	MaxApprovers  = 500
)

// MaxCreateBytes is the limit on a body that creates a form. Only its list of recipients may take it past MaxBodyBytes.
const MaxCreateBytes = 5_000_000

const recipientsPointer = "/audience/recipients"

// BodyLimit returns the most that the JSON for an input may have.
func BodyLimit(in any) int64 {
	if _, creates := in.(*CreateInput); creates {
		return MaxCreateBytes
	}
	return MaxBodyBytes
}

// listSize is how many bytes a list of recipients has, and its largest entry.
type listSize struct{ all, largest int }

// excuses reports whether a body is within MaxBodyBytes for each of its people: what all share, and their own entry.
func (l *listSize) excuses(bodyBytes int, in any) bool {
	create, creates := in.(*CreateInput)
	return creates && !create.IsApproval() && bodyBytes-l.all+l.largest <= MaxBodyBytes
}
