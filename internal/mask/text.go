package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Dots stand for what a mask leaves out.
const Dots = "•••"

// Email keeps two initials and the domain's last part: j•••@e•••.com.
func Email(email string) string {
	at := strings.LastIndex(email, "@")
	if at < 0 {
		return Dots
	}
	domain, ending := email[at+1:], ""
	if dot := strings.LastIndex(domain, "."); dot > 0 {
		ending = domain[dot:]
	}
	return initial(email[:at]) + Dots + "@" + initial(domain) + Dots + ending
}

func initial(s string) string {
	for _, r := range s {
		return string(r)
	}
	return ""
}

// Phone keeps the last two digits, unless that is much of the number.
func Phone(phone string) string {
	digits := slices.DeleteFunc([]rune(phone), func(r rune) bool { return !unicode.IsDigit(r) })
	if len(digits) < 6 {
		return Dots
	}
	return Dots + string(digits[len(digits)-2:])
}

// maskText keeps a hint of a value that is of one class alone.
func maskText(text string, classes []string) string {
	switch {
	case text == "":
		return ""
	case slices.Equal(classes, []string{"email"}):
		return Email(text)
	case slices.Equal(classes, []string{"phone"}):
		return Phone(text)
	case slices.Equal(classes, []string{"name"}):
		return initial(unmarked(text)) + Dots
	}
	return Dots
}

// Holds reports whether a JSON value has masked text anywhere in it.
func Holds(value any) bool {
	return slices.ContainsFunc(textsIn(value), func(text string) bool { return strings.Contains(text, Dots) })
}

const minScrubbedDigits = 6

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case int:
		// A short number is in many a message by chance.
		if digits := strconv.Itoa(value); len(digits) >= minScrubbedDigits {
			return []string{digits}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, field := range value {
			texts = append(texts, textsIn(field)...)
		}
	}
	return texts
}

var (
	anyEmail  = regexp.MustCompile(`[^\s"'<>(),;:]+@[^\s"'<>(),;:]+`)
	anyPhone  = regexp.MustCompile(`\+\d[\d ()-]{5,}\d`)
	anyNumber = regexp.MustCompile(`\d([\d.,]*\d)?`)
)

// A shorter value would match inside ordinary words.
const minScrubbed = 3

// Scrub takes out of a store's message the concealed values that the call has
// seen, and whatever looks like a concealed email, phone number or cost.
func (m *Mask) Scrub(message string, seen []string) string {
	// A large plan has seen very many values, and few of them are in one message.
	fold := func(text string) string { return strings.ToLower(strings.ToUpper(text)) }
	folded := fold(message)
	seen = slices.DeleteFunc(slices.Clone(seen), func(value string) bool {
		return !strings.Contains(folded, fold(strings.ToValidUTF8(unmarked(value), "")))
	})
	slices.SortFunc(seen, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, value := range seen {
		if value = unmarked(value); len(value) >= minScrubbed {
			message = regexp.MustCompile("(?i)"+regexp.QuoteMeta(strings.ToValidUTF8(value, ""))).ReplaceAllLiteralString(message, Dots)
		}
	}
	if m.Of("email") != Shown {
		message = anyEmail.ReplaceAllLiteralString(message, Dots)
	}
	if m.Of("phone") != Shown {
		message = anyPhone.ReplaceAllLiteralString(message, Dots)
	}
	// An amount has many spellings, and taking out only the right one would confirm a guess.
	if m.Of("cost") != Shown && strings.Contains(strings.ToLower(message), "cost") {
		message = anyNumber.ReplaceAllLiteralString(message, Dots)
	}
	return message
}

const untrustedStart, untrustedEnd = "<untrusted>", "</untrusted>"

// Lookalikes of an angle bracket could pass for the end tag too.
var opening, closing = regexp.MustCompile("[<＜﹤‹\u2329\u3008⟨˂ᐸ❮❬❰≺]"), regexp.MustCompile("[>＞﹥›\u232a\u3009⟩˃ᐳ❯❭❱≻]")

// Untrusted marks text that a member of the public wrote, in tags that it cannot close.
func Untrusted(text string) string {
	return untrustedStart + closing.ReplaceAllString(opening.ReplaceAllString(text, "("), ")") + untrustedEnd
}

func unmarked(text string) string {
	return strings.TrimSuffix(strings.TrimPrefix(text, untrustedStart), untrustedEnd)
}
