package notice

import (
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A format makes the request of one service. A text may quote the agent, so
// each puts it where nothing is read as markup, a mention or a link.
type format func(message, http.Header) []byte

var formats = map[string]format{"slack": asJSON(forSlack), "discord": asJSON(forDiscord), "teams": asJSON(forTeams), "ntfy": forNtfy}

func formatOfHost(host string) string {
	for domain, format := range map[string]string{
		"discord.com": "discord", "discordapp.com": "discord", "ntfy.sh": "ntfy",
		"webhook.office.com": "teams", "logic.azure.com": "teams", "powerplatform.com": "teams",
	} {
		if strings.HasSuffix("."+strings.ToLower(host), "."+domain) {
			return format
		}
	}
	return "slack"
}

type object = map[string]any

func asJSON(shape func(message) object) format {
	return func(m message, h http.Header) []byte {
		h.Set("Content-Type", "application/json")
		return jsonvalue.MustEncode(shape(m))
	}
}

func shortText(m message) string { return jsonvalue.Clip(m.text(), 1200) }

func forSlack(m message) object {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	// Slack drops a message with more than 3,000 characters in a section, and escaping adds some.
	text := jsonvalue.Clip(escape(m.headline()+"\n"+shortText(m)), 2900)
	blocks := []object{{"type": "section", "text": object{"type": "plain_text", "emoji": false, "text": text}}}
	if link := m.link(); link != "" {
		blocks = append(blocks, object{"type": "section", "text": object{"type": "mrkdwn", "text": "<" + escape(link) + "|" + m.linkTitle() + ">"}})
	}
	body := object{"text": strings.TrimSpace(escape(m.headline() + " " + m.link())), "blocks": blocks, "unfurl_links": false, "event": m.event()}
	if m.event() == Held {
		approvals := approvalsOf(m)
		body["approval"], body["approvals"] = approvals[0], approvals
	}
	return body
}

// approvalsOf is for a receiver that is a program.
func approvalsOf(m message) (approvals []object) {
	for _, n := range m.notices {
		a := n.Approval
		approval := object{"id": a.ID, "tool": a.Tool, "caller": a.Caller, "expires_at": n.Until.Format(time.RFC3339), "summary": n.Text}
		if link := m.linkTo(n.Place); link != "" {
			approval["link"] = link
		}
		approvals = append(approvals, approval)
	}
	return approvals
}

func forDiscord(m message) object {
	// Discord takes 2,000 characters in a message.
	text := jsonvalue.Clip(m.headline()+"\n"+shortText(m), 1700)
	content := "```text\n" + strings.ReplaceAll(text, "`", "'") + "\n```"
	if link := m.link(); link != "" {
		content += "\n<" + link + ">"
	}
	return object{"content": content, "allowed_mentions": object{"parse": []string{}}}
}

func forTeams(m message) object {
	// Unlike a TextBlock, a TextRun is not read as Markdown.
	plain := func(text string) object {
		return object{"type": "RichTextBlock", "inlines": []object{{"type": "TextRun", "text": text}}}
	}
	card := object{"type": "AdaptiveCard", "version": "1.4", "body": []object{plain(m.headline()), plain(shortText(m))}}
	if link := m.link(); link != "" {
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": m.linkTitle(), "url": link}}
	}
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}

func forNtfy(m message, h http.Header) []byte {
	h.Set("Content-Type", "text/plain; charset=utf-8")
	h.Set("Title", mime.BEncoding.Encode("utf-8", m.subject()))
	if link := m.link(); link != "" {
		h.Set("Click", link)
	}
	text := shortText(m)
	if m.isFolded() || text == "" {
		text = m.headline() + "\n" + text
	}
	// ntfy turns more than 4,096 bytes into an attachment.
	return []byte(jsonvalue.Clip(text, 4000))
}
