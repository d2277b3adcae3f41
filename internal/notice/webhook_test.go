package notice

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A receiver stands in for the network. Its answer is a status, a Retry-After and a body, with commas between.
type receiver struct {
	answer  string
	request *http.Request
	body    kit.JSON
}

func (c *receiver) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	c.request, c.body = r, kit.JSON(body)
	parts := strings.Split(c.answer+",,", ",")
	status, _ := strconv.Atoi(parts[0])
	return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {parts[1]}}, Body: io.NopCloser(strings.NewReader(parts[2]))}, err
}

func hookTo(t *testing.T, address, format, answer string) (*Webhook, *receiver) {
	t.Helper()
	h, err := NewWebhook(address, format, nil)
	kit.Check(t, err)
	c := &receiver{answer: answer}
	h.via = c
	return h, c
}

const (
	secretHook  = "https://chat.example/s3cret"
	consoleLink = "https://agents.example/x/mcp/console"
	heldLink    = consoleLink + "#approvals/7"
)

func holdOf(id int64, caller, summary string) Notice {
	n := OfHold(Approval{id, "refund_order", caller}, summary, []string{"orders.refund"}, time.Now().Add(time.Hour))
	n.id = id
	return n
}

func messageOf(notices ...Notice) message { return message{notices, consoleLink} }

func posted(t *testing.T, address, format, caller, summary string) kit.JSON {
	t.Helper()
	h, got := hookTo(t, address, format, "200")
	kit.Check(t, h.send(t.Context(), messageOf(holdOf(7, caller, summary))))
	return got.body
}

func TestAnAnswerSaysWhenToTryAgain(t *testing.T) {
	for answer, want := range map[string]string{
		"204": "sent", "200,,1": "sent", "302": "4s", "500": "4s", "429,7": "7s", "429,0.5": "500ms", "429,soon": "4s", "429,1e30": "1h0m0s",
		"200,,Microsoft Teams endpoint returned HTTP error 429": "4s", "200,,Webhook message delivery failed": "4s",
	} {
		h, _ := hookTo(t, secretHook, "teams", answer)
		got := "sent"
		if err := h.send(t.Context(), messageOf(holdOf(7, "key:a", ""))); err != nil {
			got = pauseAfter(err, 2).String()
			kit.Equal(t, "the error has the URL", strings.Contains(err.Error(), "s3cret"), false)
		}
		kit.Equal(t, answer, got, want)
	}
}

func TestDiscordIsAskedToWait(t *testing.T) {
	h, got := hookTo(t, secretHook+"?thread_id=4", "discord", "200")
	kit.Check(t, h.send(t.Context(), messageOf(holdOf(7, "key:a", ""))))
	kit.Equal(t, "the query", got.request.URL.RawQuery, "thread_id=4&wait=true")
	kit.Contains(t, got.request.UserAgent(), "DiscordBot (https://")
}

func TestNtfysHeadersTakeNoLineOfAnAgent(t *testing.T) {
	h, got := hookTo(t, secretHook, "ntfy", "200")
	kit.Check(t, h.send(t.Context(), messageOf(holdOf(7, "cli:a\r\nActions: view", "Refund\r\nit"))))
	kit.Equal(t, "the title", got.request.Header.Get("Title"), "Approval 7 waits: cli:a Actions: view wants to call refund_order.")
	kit.Equal(t, "the link", got.request.Header.Get("Click"), heldLink)
	kit.Equal(t, "the body", got.body, "Refund it")
}

func TestAFoldedMessageNamesEveryHoldInEachFormat(t *testing.T) {
	var holds []Notice
	for i := range int64(maxFolded) {
		holds = append(holds, holdOf(1_000_000_000+i, "key:a", strings.Repeat("語", 500)))
	}
	for format := range formats {
		h, got := hookTo(t, secretHook, format, "200")
		kit.Check(t, h.send(t.Context(), messageOf(holds...)))
		for _, n := range holds {
			kit.Contains(t, string(got.body), n.Cause)
		}
		if most := map[string]int{"discord": 2000, "ntfy": 4096}[format]; most > 0 && len(got.body) > most {
			t.Errorf("%s gets %d bytes, and takes %d", format, len(got.body), most)
		}
	}
}

func TestAnAgentsTextStaysTextInEachFormat(t *testing.T) {
	const caller, summary = "<!here>```", "Refund ``` @everyone <!channel> [pay](https://x.example) & more"
	slack := posted(t, secretHook, "", caller, summary)
	slack.Want(t, `{"unfurl_links":false,"approval":{"id":7,"link":"`+heldLink+`"},
		"blocks":[{"text":{"type":"plain_text"}},{"text":{"text":"<`+heldLink+`|Open the approval>"}}]}`)
	kit.Contains(t, slack.Get("blocks.0.text.text").Text(), "&lt;!channel&gt; [pay](https://x.example) &amp; more")
	kit.Equal(t, "Slack's text", slack.Get("text").Text(), "Approval 7 waits: &lt;!here&gt;``` wants to call refund_order. "+heldLink)

	discord := posted(t, "https://ptb.Discord.com/api/webhooks/1/a", "", caller, summary)
	discord.Want(t, `{"allowed_mentions":{"parse":[]}}`)
	parts := strings.Split(discord.Get("content").Text(), "```")
	if len(parts) != 3 || parts[0] != "" || parts[2] != "\n<"+heldLink+">" || !strings.Contains(parts[1], "@everyone") {
		t.Errorf("the text is not one block of code and a link: %q", parts)
	}

	teams := posted(t, secretHook, "teams", caller, summary)
	teams.Get("attachments.0.content").Want(t, `{"type":"AdaptiveCard","actions":[{"url":"`+heldLink+`"}],
		"body":[{"inlines":[{"type":"TextRun"}]},{"inlines":[{"type":"TextRun","text":`+kit.Encode(t, summary)+`}]}]}`)
}

func TestALongSummaryFitsEachService(t *testing.T) {
	long := strings.Repeat("&", 5000)
	for format, c := range map[string]struct {
		path string
		most int
	}{"slack": {"blocks.0.text.text", 3000}, "discord": {"content", 2000}} {
		text := posted(t, secretHook, format, "key:a", long).Get(c.path).Text()
		if n := utf8.RuneCountInString(text); n > c.most || n < 1000 {
			t.Errorf("%s gets %d characters, and takes %d", format, n, c.most)
		}
	}
}

func TestTheFormatGoesByTheHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://discordapp.com/x": "discord", "https://notdiscord.com/x": "slack", "https://discord.com.example/x": "slack",
		"https://a.webhook.office.com/x": "teams", "https://prod-1.westus.logic.azure.com:443/x": "teams", "https://hooks.slack.com/x": "slack",
		"https://ntfy.sh/x": "ntfy",
	} {
		h, _ := hookTo(t, address, "", "200")
		kit.Equal(t, address, h.Format, want)
	}
	_, err := NewWebhook(secretHook, "irc", nil)
	kit.Contains(t, fmt.Sprint(err), "slack, discord, teams or ntfy")
}
