package server

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A webhookFormat makes the JSON of one chat service. A summary may quote the
// agent, so each puts it where nothing is read as markup, a mention or a link.
type webhookFormat func(*dispatcher.HeldError) map[string]any

var webhookFormats = map[string]webhookFormat{"slack": forSlack, "discord": forDiscord, "teams": forTeams}

func formatOfHost(address string) string {
	u, _ := url.Parse(address) // checkWebhook has parsed it
	for domain, format := range map[string]string{
		"discord.com": "discord", "discordapp.com": "discord", "webhook.office.com": "teams", "logic.azure.com": "teams", "powerplatform.com": "teams",
	} {
		if strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+domain) {
			return format
		}
	}
	return "slack"
}

// headline has only our words, and names that we have checked.
func headline(a *dispatcher.HeldError) string {
	return fmt.Sprintf("Approval %d waits: %s wants to call %s.", a.ApprovalID, a.Caller, a.Tool)
}

// Discord takes 2,000 characters in a message.
func shortSummary(a *dispatcher.HeldError) string { return jsonvalue.Clip(a.Summary, 1200) }

type object = map[string]any

func forSlack(a *dispatcher.HeldError) map[string]any {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	// Slack drops a message with more than 3,000 characters in a section, and escaping adds some.
	text := jsonvalue.Clip(escape(headline(a)+"\n"+shortSummary(a)), 2900)
	blocks := []object{{"type": "section", "text": object{"type": "plain_text", "emoji": false, "text": text}}}
	approval := object{"id": a.ApprovalID, "tool": a.Tool, "caller": a.Caller, "expires_at": a.ExpiresAt.Format(time.RFC3339), "summary": a.Summary}
	if a.Link != "" {
		blocks = append(blocks, object{"type": "section", "text": object{"type": "mrkdwn", "text": "<" + escape(a.Link) + "|Open the approval>"}})
		approval["link"] = a.Link
	}
	return object{"text": strings.TrimSpace(escape(headline(a) + " " + a.Link)), "blocks": blocks, "unfurl_links": false, "approval": approval}
}

func forDiscord(a *dispatcher.HeldError) map[string]any {
	content := "```text\n" + strings.ReplaceAll(headline(a)+"\n"+shortSummary(a), "`", "'") + "\n```"
	if a.Link != "" {
		content += "\n<" + a.Link + ">"
	}
	return object{"content": content, "allowed_mentions": object{"parse": []string{}}}
}

func forTeams(a *dispatcher.HeldError) map[string]any {
	// Unlike a TextBlock, a TextRun is not read as Markdown.
	plain := func(text string) object {
		return object{"type": "RichTextBlock", "inlines": []object{{"type": "TextRun", "text": text}}}
	}
	card := object{"type": "AdaptiveCard", "version": "1.4", "body": []object{plain(headline(a)), plain(shortSummary(a))}}
	if a.Link != "" {
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": "Open the approval", "url": a.Link}}
	}
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}
