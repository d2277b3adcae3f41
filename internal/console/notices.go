package console

import (
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

type shownNotices struct {
	// Email and Webhook are null if the server has no such channel.
	Email   *shownChannel `json:"email"`
	Webhook *shownChannel `json:"webhook"`
	// Others are the people who get email, for a viewer who could stop that.
	Others []shownRecipient `json:"others"`
}

type shownChannel struct {
	// To is the viewer's address, or the webhook's format. It is never the URL.
	To     string         `json:"to"`
	Events []notice.Event `json:"events"`
	// Problem says why the try at TriedAt failed.
	TriedAt time.Time `json:"tried_at,omitzero"`
	Problem string    `json:"problem,omitempty"`
}

type shownRecipient struct {
	Who     actor  `json:"who"`
	Problem string `json:"problem,omitempty"`
}

func (c *Console) showNotices(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	all, err := c.Admin.Recipients(r.Context())
	if err != nil {
		return err
	}
	shown, byName := shownNotices{Others: []shownRecipient{}}, map[string]notice.Recipient{}
	mayStop := c.Admin.MayStopNotices(r.Context(), viewer) == nil
	for _, to := range all {
		byName[to.Name] = to
		if mayStop && to.Name != viewer.ID && len(to.Events) > 0 && !to.HasLapsed() {
			shown.Others = append(shown.Others, shownRecipient{words.actor(to.Name), to.Problem})
		}
	}
	if own := byName[viewer.ID]; c.Admin.Notices.Mail != nil {
		shown.Email = &shownChannel{words.emails[viewer.ID], append([]notice.Event{}, own.Events...), own.TriedAt, own.Problem}
	}
	if hook := c.Admin.Notices.Webhook; hook != nil {
		stored := byName[hook.Name()]
		shown.Webhook = &shownChannel{hook.Format, hook.Events, stored.TriedAt, stored.Problem}
	}
	return httpjson.Data(w, shown)
}

func (c *Console) chooseNotices(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	var body struct {
		Events []string `json:"events"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	if err := c.Admin.ChooseNotices(r.Context(), viewer, body.Events); err != nil {
		return err
	}
	return c.worded(c.showNotices)(w, r, viewer)
}

func (c *Console) stopNotices(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	var body struct {
		Person string `json:"person"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	if err := c.Admin.StopNotices(r.Context(), viewer, body.Person); err != nil {
		return err
	}
	return c.worded(c.showNotices)(w, r, viewer)
}

func (c *Console) testNotice(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	var body struct {
		Channel string `json:"channel"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	failure, err := c.Admin.TestNotice(r.Context(), viewer, body.Channel)
	if err != nil {
		return err
	}
	return httpjson.Data(w, map[string]bool{"sent": failure == nil})
}
