package notice

import (
	"bytes"
	"context"
	"maps"
	"mime"
	"net/mail"
	"slices"
	"strings"
	"testing"
)

// No password is quoted in an error, or sent in clear to another machine. Nothing is dialled.
func FuzzSMTPURL(f *testing.F) {
	for _, rest := range []string{"mail.example?from=a@shop.example", "localhost:25?from=a@shop.example", "[::1]:0", "mail.example?tls=off&from=a@b.example", "h:70000", "%"} {
		f.Add("smtp://", rest)
		f.Add("smtps://", rest)
	}
	const password = "Tr0ub4dor"
	f.Fuzz(func(t *testing.T, start, rest string) {
		for _, address := range []string{start + "user:" + password + "@" + rest, start + rest} {
			s, err := parseSMTP(address)
			switch {
			case err != nil:
				if strings.Contains(err.Error(), password) {
					t.Errorf("the error quotes the password: %v", err)
				}
			case s.host == "" || s.from == "" || s.port < 1 || s.port > 65535:
				t.Errorf("no mail can be sent with %+v", s)
			case s.inClear && (s.isTLS || (s.user != nil && !isLoopback(s.host))):
				t.Errorf("the password would be sent in clear with %+v", s)
			}
		}
	})
}

// Whatever a notice and an address hold, a letter has our headers, one recipient and the subject that was meant.
func FuzzMailHeaders(f *testing.F) {
	f.Add("owner@shop.example", "Approval 7 waits.", "Refund $5.00")
	f.Add("owner@shop.example", "Größe\r\nBcc: other@shop.example", "\r\n.\r\nSubject: x")
	f.Add("owner@shop.example\r\nBcc: other@shop.example", "a", "b")
	f.Add("Owner <owner@shop.example>, other@shop.example", strings.Repeat("long ", 300), "")
	ours := []string{"Auto-Submitted", "Content-Transfer-Encoding", "Content-Type", "Date", "From", "Message-Id", "Mime-Version", "Subject", "To"}
	f.Fuzz(func(t *testing.T, to, headline, text string) {
		var written bytes.Buffer
		var meant string
		write := Mailer(func(_ context.Context, to, subject, text string) error {
			letter, err := smtpServer{from: "agents@shop.example"}.letter(to, subject, text)
			if meant = subject; err == nil {
				_, err = letter.WriteTo(&written)
			}
			return err
		})
		if write.message(t.Context(), to, message{notices: []Notice{{Event: Held, Headline: headline, Text: text}}}) != nil {
			return
		}
		raw := written.String()
		letter, err := mail.ReadMessage(&written)
		if err != nil {
			t.Fatalf("%v:\n%q", err, raw)
		}
		if names := slices.Sorted(maps.Keys(letter.Header)); !slices.Equal(names, ours) {
			t.Errorf("the headers are %v:\n%q", names, raw)
		}
		if recipients, err := letter.Header.AddressList("To"); len(recipients) != 1 || len(letter.Header["To"]) != 1 {
			t.Errorf("it goes to %v: %v\n%q", recipients, err, raw)
		}
		// A headline has only our words and checked names, so none looks encoded already.
		subject, err := new(mime.WordDecoder).DecodeHeader(letter.Header.Get("Subject"))
		if !strings.Contains(meant, "=?") && (err != nil || strings.TrimSpace(subject) != strings.TrimSpace(meant)) {
			t.Errorf("the subject is %q, not %q: %v", subject, meant, err)
		}
	})
}
