package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An actor is a caller as a person knows them.
type actor struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Claimed says that the name is an app's own word.
	Claimed bool `json:"claimed,omitempty"`
	// Origin says who connected an app. It tells apart those of one name.
	Origin string `json:"origin,omitempty"`
}

func (w wording) actor(id string) actor {
	kind, rest, _ := strings.Cut(id, ":")
	who := actor{ID: id, Name: cmp.Or(rest, id, "Somebody")}
	switch service.Kind(kind) {
	case service.KindUser:
		who.Name = cmp.Or(w.emails[id], "Staff member "+rest)
	case service.KindCLI:
		who.Name = rest + " at the command line"
	case service.KindToken:
		who.Name = "The store's admin token"
	case service.KindStoreKey:
		who.Name = "An API key of the store (" + rest[:min(len(rest), 4)] + ")"
	case service.Kind(audit.Server.ID):
		who.Name = "This server"
	case service.KindStdio:
		who.Name = "An agent on the server"
	default:
		if key := w.key(id); key != nil && key.IsGrant() {
			who.Origin = w.origin(*key)
			if key.ClientName != "" {
				who.Name, who.Claimed = sentence.Unquoted(sentence.Line(key.ClientName)), true
			}
		}
	}
	return who
}

// actorIfAny is nil for no id.
func (w wording) actorIfAny(id string) *actor {
	if id == "" {
		return nil
	}
	return new(w.actor(id))
}

func (w wording) key(caller string) *auth.Key {
	if at := slices.IndexFunc(w.keys, func(k auth.Key) bool { return k.CallerID() == caller }); at >= 0 {
		return &w.keys[at]
	}
	return nil
}

// origin numbers a person's apps whatever their names, since two names can differ and look the same.
func (w wording) origin(grant auth.Key) string {
	by := "connected by " + w.actor(grant.CreatedBy).Name
	apps, place := 0, 0
	for _, other := range w.keys {
		if other.IsGrant() && other.CreatedBy == grant.CreatedBy {
			apps++
			if cmp.Or(other.CreatedAt.Compare(grant.CreatedAt), cmp.Compare(other.Name, grant.Name)) <= 0 {
				place++
			}
		}
	}
	if apps == 1 {
		return by
	}
	return fmt.Sprintf("app %d %s", place, by)
}

// quotedName puts an app's own claim in quotes, which the page shows as its words.
func (w wording) quotedName(caller string) string {
	who := w.actor(caller)
	if who.Claimed {
		who.Name = quoted(who.Name)
	}
	if who.Origin == "" {
		return who.Name
	}
	return who.Name + " (" + sentence.Unquoted(who.Origin) + ")"
}
