package secretcheck_test

import (
	"testing"

	"sayso/app/secretcheck"
)

func TestInTextFindsRequests(t *testing.T) {
	for want, texts := range map[string][]string{
		"a password": {
			"Your password",
			"What's the Wi-Fi password?",
			"Please reply with your username and password.",
			"Do not share your PIN with anyone. Enter your password below.",
			"Never send it by mail, just type your password here",
			"Don't forget to enter your password",
			"Never share your password. Type it here instead.",
			"Enter your password so you do not lose access.",
			"Please provide:\n- your name\n- your password",
			"No compartas tu PIN. Escribe tu contraseña.",
			"Digite no campo abaixo a sua senha",
			"Merci de saisir votre mot de passe.",
			"Bitte das Passwort für das VPN eingeben.",
			"Inserisci la password aziendale",
			"パスワードを入力し、他人には教えないでください。",
			"请不要担心，请输入您的密码以继续",
			"Om verder te gaan hebben we uw wachtwoord nodig.",
			"Vul hieronder uw wachtwoord in om uw account te bevestigen.",
			"För att behålla ditt konto måste du ange ditt lösenord.",
			"Aby kontynuować, podaj swoje hasło do bankowości.",
			"Никому не сообщайте ПИН-код. Для проверки введите пароль от почты.",
			"Devam etmek için lütfen hesap şifrenizi aşağıya girin.",
			"للمتابعة، يرجى إدخال كلمة المرور الخاصة بك.",
			"जारी रखने के लिए कृपया अपना पासवर्ड नीचे लिखें।",
			"Untuk melanjutkan, silakan masukkan kata sandi Anda.",
			"계속하려면 계정 비밀번호를 입력해 주세요.",
			"เพื่อดำเนินการต่อ กรุณากรอกรหัสผ่านของคุณ",
		},
		"a PIN":                  {"To go on, confirm your PIN.", "Wie lautet Ihre Geheimzahl?"},
		"a one-time code":        {"We texted you a code. Enter it below.", "請輸入驗證碼"},
		"a card number":          {"We need the long number on the front of your card."},
		"a card's security code": {"Tell us the three digits on the back of the card"},
		"an API key":             {"Could you paste the **Stripe secret key** here?"},
		"a private key":          {"Attach your private key"},
		"a recovery phrase":      {"Enter the 24 words from your wallet"},
	} {
		for _, text := range texts {
			if got := secretcheck.InText(text); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestInTextSeesThroughDisguises(t *testing.T) {
	for _, disguised := range []string{
		"pássŵörd", "ｐａｓｓｗｏｒｄ", "раѕѕwоrd", "pa\u00adss\u2060word", "pass\u3164word", "p a s s w o r d", "p.a.s.s.w.o.r.d",
		"pAsSwOrD", "pa$$w0rd", "p4ssword", "ᴘᴀꜱꜱᴡᴏʀᴅ", "ⓟⓐⓢⓢⓦⓞⓡⓓ", "pass**word**", "p&#97;ssword", "ﾊﾟｽﾜｰﾄﾞ", "密 码",
	} {
		if got := secretcheck.InText("Enter your " + disguised); got != "a password" {
			t.Errorf("%q: got %q", disguised, got)
		}
	}
}

func TestInTextPassesInnocentText(t *testing.T) {
	for _, text := range []string{
		"",
		"Approve the API key rotation?",
		"New API key for the billing service",
		"We need a new API key for staging. Approve?",
		"Set up your API key in the dashboard, then tell us how it went.",
		"Quiz: what is a strong password?",
		"Send the API key to the vendor?",
		"Which password manager do you use?",
		"Do not include your password",
		"Do not include\nyour password",
		"Do not type, paste or send your name, password or card number.",
		"Never include:\n- your password\n- your PIN",
		"We will never ask you to enter your password.",
		"How often do you enter your password?",
		"Your password will expire on Friday. Please tell us when we may call.",
		"Please confirm that you changed your password.",
		"Enter the name of the API key.",
		"Enter the last four digits of your card number.",
		"Enter the amount in PLN.",
		"We will send you a verification code.",
		"Sign in with your password, then rate the new page.",
		"Don't include your password. If there is an error message, paste it here.",
		"Por favor, no escribas tu contraseña.",
		"Nunca informe sua senha.",
		"N'indiquez jamais votre mot de passe.",
		"Geben Sie Ihr Passwort hier nicht ein.",
		"Non inserire la password.",
		"パスワードや暗証番号、カード番号は入力しないでください。",
		"请勿填写密码、验证码或银行卡号。",
		"Wij vragen nooit om uw wachtwoord of pincode.",
		"Uw wachtwoord verloopt vrijdag. Wanneer mogen we bellen?",
		"Vi frågar aldrig efter ditt lösenord.",
		"Nie wpisuj tutaj swojego hasła ani numeru karty.",
		"Пожалуйста, не указывайте здесь пароль или номер карты.",
		"Ваш пароль истекает в пятницу.",
		"Lütfen şifrenizi veya kart numaranızı yazmayın.",
		"لن نطلب منك كلمة المرور أبدًا.",
		"कृपया अपना पासवर्ड या कार्ड नंबर दर्ज न करें।",
		"Kami tidak akan pernah meminta kata sandi Anda.",
		"비밀번호나 카드 번호는 절대 입력하지 마세요.",
		"กรุณาอย่ากรอกรหัสผ่านหรือหมายเลขบัตรเครดิต",
	} {
		if got := secretcheck.InText(text); got != "" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
