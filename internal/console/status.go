package console

import (
	"fmt"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type shownViewer struct {
	ID   string       `json:"id"`
	Kind service.Kind `json:"kind"`
	Name string       `json:"name"`
	// Person says that the viewer may act at all.
	Person bool      `json:"person"`
	Shop   shownShop `json:"shop"`
}

type shownShop struct {
	Name     string         `json:"name"`
	Currency money.Currency `json:"currency"`
	TimeZone string         `json:"time_zone"`
}

func (c *Console) me(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	ctx := r.Context()
	c.Admin.Auth.NoteName(ctx, viewer)
	// The console stays readable when the trail cannot be written.
	_ = c.Admin.RenewNotices(ctx, viewer)
	words, err := c.wording(ctx)
	if err != nil {
		return err
	}
	name, _ := c.Store.ShopName(ctx) // the page does without
	shop := shownShop{name, words.currency, c.zone(ctx).String()}
	return httpjson.Data(w, shownViewer{viewer.ID, viewer.Kind, words.actor(viewer.ID).Name, admin.IsPerson(viewer.Caller), shop})
}

type shownStatus struct {
	Waiting int64 `json:"waiting"`
	Unknown int64 `json:"unknown"`
	// Paused is that of all writes, or null.
	Paused *shownPause `json:"paused"`
	// Head is the newest write's row. Version changes whenever a screen may be out of date.
	Head    int64  `json:"head"`
	Version string `json:"version"`
}

type shownPause struct {
	By actor     `json:"by"`
	At time.Time `json:"at"`
	// MayResume is of the viewer.
	MayResume bool `json:"may_resume"`
}

func (c *Console) status(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	s, err := c.Admin.Standing(r.Context())
	if err != nil {
		return err
	}
	shown := shownStatus{Waiting: s.Waiting, Unknown: s.Unknown, Head: s.Head, Version: fmt.Sprint(s.Head, ".", s.Running, ".", s.Waiting)}
	if pause := s.Paused; pause != nil {
		words, err := c.wording(r.Context())
		if err != nil {
			return err
		}
		shown.Paused = &shownPause{words.actor(pause.By), pause.At, c.Admin.MayResume(r.Context(), viewer.Caller, auth.Everyone) == nil}
	}
	return httpjson.Data(w, shown)
}
