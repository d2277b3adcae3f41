package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A shownAgent is a key or a grant.
type shownAgent struct {
	actor
	// Kind is key or grant, and Status active, paused, expired or revoked.
	Kind        string    `json:"kind"`
	Status      string    `json:"status"`
	Profile     string    `json:"profile,omitempty"`
	Description string    `json:"description,omitempty"`
	Writes      bool      `json:"writes"`
	CreatedBy   actor     `json:"created_by"`
	CreatedAt   time.Time `json:"created_at"`
	ExpiresAt   time.Time `json:"expires_at"`
	// IdleDays is how long a grant lasts unused. Each use moves its ExpiresAt.
	IdleDays  int       `json:"idle_days,omitempty"`
	LastActed time.Time `json:"last_acted,omitzero"`
	Meters    []meter   `json:"meters"`
	// Tools are the titles of those that it can call. Only the route of one agent has them.
	Tools []string `json:"tools,omitempty"`
	rebinding
	// These say what the viewer may do to it, and are on that route too.
	MayResume bool `json:"may_resume,omitempty"`
	MayRevoke bool `json:"may_revoke,omitempty"`
	MayUndo   bool `json:"may_undo,omitempty"`
}

func (c *Console) agent(ctx context.Context, words wording, key auth.Key, paused []string) (shown shownAgent, err error) {
	shown = shownAgent{
		actor: words.actor(key.CallerID()), Kind: key.Noun(), Status: key.Status(), Profile: words.profileOf(key), Writes: writes(c.usableByKey(ctx, key)),
		CreatedBy: words.actor(key.CreatedBy), CreatedAt: key.CreatedAt, ExpiresAt: key.ExpiresAt, Meters: []meter{},
	}
	if key.IsGrant() {
		shown.IdleDays = idleDays(key)
	}
	if shown.LastActed, err = c.Admin.Keyring.LastCall(ctx, shown.ID); err != nil {
		return shown, err
	}
	if profile, _ := words.tools.Profile(shown.Profile); profile != nil {
		if shown.Description = profile.Description; shown.Writes && shown.Status == auth.Active {
			shown.Meters, err = c.meters(ctx, words, words.limitsOf(profile), shown.ID)
		}
	}
	if shown.Status == auth.Active && slices.Contains(paused, shown.ID) {
		shown.Status = "paused"
	}
	return shown, err
}

// sessionDays is how long the store keeps a person's unused session.
const sessionDays = 14

func idleDays(grant auth.Key) int {
	if strings.HasPrefix(grant.CreatedBy, string(service.KindUser)+":") {
		return sessionDays
	}
	return int(auth.RefreshToken.Lasts().Hours() / 24)
}

func (c *Console) listAgents(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	q := queryOf(r)
	page := q.window(25)
	if q.err != nil {
		return q.err
	}
	paused, err := c.Admin.Keyring.Pauses(r.Context())
	if err != nil {
		return err
	}
	// The statuses sort with active first.
	keys := slices.SortedStableFunc(slices.Values(words.keys), func(a, b auth.Key) int { return cmp.Compare(a.Status(), b.Status()) })
	agents := []shownAgent{}
	for _, key := range cut(keys, page) {
		agent, err := c.agent(r.Context(), words, key, paused)
		if err != nil {
			return err
		}
		agents = append(agents, agent)
	}
	return httpjson.Data(w, struct {
		Agents  []shownAgent `json:"agents"`
		Total   int          `json:"total"`
		MayAdd  bool         `json:"may_add"`
		ChatURL string       `json:"chat_url,omitempty"`
	}{agents, len(keys), c.Admin.MayCreateKey(r.Context(), viewer) == nil, c.ChatURL})
}

func (c *Console) showAgent(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	key, err := c.Admin.Keyring.Key(r.Context(), auth.NameOf(r.PathValue("id")))
	if err != nil {
		return err
	}
	paused, err := c.Admin.Keyring.Pauses(r.Context())
	if err != nil {
		return err
	}
	agent, err := c.agent(r.Context(), words, *key, paused)
	if err != nil {
		return err
	}
	for _, tool := range c.usableByKey(r.Context(), *key) {
		agent.Tools = append(agent.Tools, words.toolTitle(tool.Name))
	}
	slices.Sort(agent.Tools)
	agent.rebinding = c.rebindingOf(r, viewer, words, *key)
	agent.MayResume = c.Admin.MayResume(r.Context(), viewer.Caller, key.Name) == nil
	agent.MayRevoke = c.Admin.MayRevoke(r.Context(), viewer.Caller, *key) == nil
	// It may have made changes under another profile, so any tool counts.
	isBeyond := func(t *registry.Tool) bool { return !viewer.HasAll(t.Rights) }
	agent.MayUndo = admin.IsPerson(viewer.Caller) && writes(slices.DeleteFunc(c.everyTool(r.Context()), isBeyond))
	return httpjson.Data(w, agent)
}
