package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A receiver gives its answers in turn, and then the last for ever. Each is a
// status with any Retry-After, "down" or "silent".
type receiver struct {
	answers []string
	start   time.Time
	log     bytes.Buffer

	mu      sync.Mutex
	seconds []int
	body    kit.JSON
}

func (c *receiver) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	c.mu.Lock()
	answer := c.answers[min(len(c.seconds), len(c.answers)-1)]
	c.seconds, c.body = append(c.seconds, int(time.Since(c.start).Seconds())), kit.JSON(body)
	c.mu.Unlock()
	switch answer {
	case "down":
		return nil, errors.New("connection refused")
	case "silent":
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	code, wait, _ := strings.Cut(answer, " ")
	status, _ := strconv.Atoi(code)
	return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {wait}}, Body: http.NoBody}, err
}

func hookTo(cfg Config, answers ...string) (*webhook, *receiver) {
	c := &receiver{answers: answers, start: time.Now()}
	h := newWebhook(cfg, slog.New(slog.NewTextHandler(&c.log, nil)))
	h.via = c
	return h, c
}

var secretHook = Config{ApprovalWebhook: "https://chat.example/s3cret"}

func TestTheWebhooksTriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		answers, seconds string
		fails            bool
	}{
		{"204", "[0]", false},
		{"down,503,200", "[0 1 6]", false},
		{"429 7,200", "[0 7]", false},
		{"429 3600,200", "[0 30]", false},
		{"429 soon,200", "[0 1]", false},
		{"500", "[0 1 6 26]", true},
		{"silent", "[0 11 26 56]", true},
		{"404", "[0]", true},
		{"302", "[0]", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			h, got := hookTo(secretHook, strings.Split(c.answers, ",")...)
			h.notify(&dispatcher.HeldError{})
			kit.Equal(t, "the agent's wait", time.Since(got.start), 0)
			h.sending.Wait()
			kit.Equal(t, c.answers, fmt.Sprint(got.seconds), c.seconds)
			kit.Equal(t, c.answers+" is logged as failed", strings.Contains(got.log.String(), "webhook failed"), c.fails)
			kit.Equal(t, "the log has the URL", strings.Contains(got.log.String(), "s3cret"), false)
		})
	}
}

func TestAFailingWebhookNeitherPilesUpNorDelaysTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, got := hookTo(secretHook, "500")
		for range maxWebhooks + 3 {
			h.notify(&dispatcher.HeldError{})
		}
		synctest.Wait()
		h.close()
		kit.Equal(t, "the time to close", time.Since(got.start), 0)
		kit.Equal(t, "posts", len(got.seconds), maxWebhooks)
		kit.Equal(t, "skipped", strings.Count(got.log.String(), "skipped"), 3)
	})
}

const heldLink = "https://agents.example/x/mcp/console#approvals/7"

func posted(cfg Config, caller, summary string) kit.JSON {
	h, got := hookTo(cfg, "200")
	h.notify(&dispatcher.HeldError{ApprovalID: 7, Tool: "refund_order", Caller: caller, Summary: summary, Link: heldLink})
	h.close()
	return got.body
}

func TestAnAgentsTextStaysTextInEachFormat(t *testing.T) {
	const caller, summary = "<!here>```", "Refund ``` @everyone <!channel> [pay](https://x.example) & more"
	slack := posted(secretHook, caller, summary)
	slack.Want(t, `{"unfurl_links":false,"approval":{"id":7,"link":"`+heldLink+`"},
		"blocks":[{"text":{"type":"plain_text"}},{"text":{"text":"<`+heldLink+`|Open the approval>"}}]}`)
	kit.Contains(t, slack.Get("blocks.0.text.text").Text(), "&lt;!channel&gt; [pay](https://x.example) &amp; more")
	kit.Equal(t, "Slack's text", slack.Get("text").Text(), "Approval 7 waits: &lt;!here&gt;``` wants to call refund_order. "+heldLink)

	discord := posted(Config{ApprovalWebhook: "https://ptb.Discord.com/api/webhooks/1/a"}, caller, summary)
	discord.Want(t, `{"allowed_mentions":{"parse":[]}}`)
	parts := strings.Split(discord.Get("content").Text(), "```")
	if len(parts) != 3 || parts[0] != "" || parts[2] != "\n<"+heldLink+">" || !strings.Contains(parts[1], "@everyone") {
		t.Errorf("the text is not one block of code and a link: %q", parts)
	}

	teams := posted(Config{ApprovalWebhook: "https://chat.example", ApprovalWebhookFormat: "teams"}, caller, summary)
	teams.Get("attachments.0.content").Want(t, `{"type":"AdaptiveCard","actions":[{"url":"`+heldLink+`"}],
		"body":[{"inlines":[{"type":"TextRun"}]},{"inlines":[{"type":"TextRun","text":`+kit.Encode(t, summary)+`}]}]}`)
}

func TestALongSummaryFitsEachService(t *testing.T) {
	long := strings.Repeat("&", 5000)
	for format, c := range map[string]struct {
		path string
		most int
	}{"slack": {"blocks.0.text.text", 3000}, "discord": {"content", 2000}} {
		text := posted(Config{ApprovalWebhook: "https://chat.example", ApprovalWebhookFormat: format}, "key:a", long).Get(c.path).Text()
		if n := utf8.RuneCountInString(text); n > c.most || n < 1000 {
			t.Errorf("%s gets %d characters, and takes %d", format, n, c.most)
		}
	}
}

func TestTheFormatGoesByTheHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://discordapp.com/x": "discord", "https://notdiscord.com/x": "slack", "https://discord.com.example/x": "slack",
		"https://a.webhook.office.com/x": "teams", "https://prod-1.westus.logic.azure.com:443/x": "teams", "https://hooks.slack.com/x": "slack",
	} {
		kit.Equal(t, address, formatOfHost(address), want)
	}
	kit.Contains(t, fmt.Sprint(checkWebhook("https://chat.example", "irc")), "slack, discord or teams")
}
