package admin

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// Recipients returns the webhooks and the people who are sent notices.
func (a *Admin) Recipients(ctx context.Context) (all []notice.Recipient, err error) {
	err = a.Trail.DB().LookUp(ctx, func(tx *db.Tx) error {
		all, err = notice.Recipients(tx)
		return err
	})
	return all, err
}

// choiceOf takes the address that the store has for a person, so that nobody can have notices sent elsewhere.
func (a *Admin) choiceOf(ctx context.Context, by auth.Caller, events []notice.Event) (notice.Choice, error) {
	emails, err := a.Keyring.People(ctx)
	return notice.Choice{Address: emails[by.ID], Events: events, Rights: by.Rights, AllRights: by.AllRights}, err
}

var errNoAddress = httpjson.Refuse(http.StatusBadRequest, "the store has not given an email address for your account")

// ChooseNotices sets the events of which a person is told by email.
func (a *Admin) ChooseNotices(ctx context.Context, by auth.Caller, names []string) error {
	if err := require(by.Caller, nil, "choosing notices"); err != nil {
		return err
	}
	events, err := notice.ParseEvents(names)
	if err != nil {
		return httpjson.Invalid(err)
	}
	choice, err := a.choiceOf(ctx, by, events)
	if err != nil {
		return err
	}
	if choice.Address == "" {
		return errNoAddress
	}
	return a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		notice.Choose(tx, by.ID, choice)
		return nil
	})
}

// RenewNotices brings a visitor's address and rights up to date, if they are sent notices.
func (a *Admin) RenewNotices(ctx context.Context, by auth.Caller) error {
	var stored *notice.Recipient
	find := func(tx *db.Tx) (err error) {
		stored, err = notice.Find(tx, by.ID)
		return err
	}
	if err := a.Trail.DB().LookUp(ctx, find); err != nil || stored == nil {
		return err
	}
	now, err := a.choiceOf(ctx, by, nil)
	isSame := now.Address == stored.Address && now.AllRights == stored.AllRights && slices.Equal(now.Rights, stored.Rights)
	if err != nil || (isSame && time.Since(stored.SeenAt) < time.Hour) {
		return err
	}
	return a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		err := find(tx)
		if err == nil && stored != nil {
			now.Events = stored.Events
			notice.Choose(tx, by.ID, now)
		}
		return err
	})
}

// MayStopNotices says why a caller cannot end those of other people, or returns nil.
func (a *Admin) MayStopNotices(ctx context.Context, by auth.Caller) error {
	return a.requireForTools(ctx, by.Caller, "stopping another person's notices", isWriter)
}

// StopNotices ends those of a person, such as one who has left.
func (a *Admin) StopNotices(ctx context.Context, by auth.Caller, person string) error {
	if err := a.MayStopNotices(ctx, by); err != nil {
		return err
	}
	return a.Trail.DB().Write(ctx, func(tx *db.Tx) error {
		stored, err := notice.Find(tx, db.Text(person, 100))
		if err != nil {
			return err
		}
		if stored == nil || stored.Address == "" {
			return httpjson.Refuse(http.StatusNotFound, "that person is sent no notices")
		}
		notice.Forget(tx, stored.Name)
		_, err = audit.AddAct(tx, actorOf(by), "notices.stop", map[string]any{"person": stored.Name})
		return err
	})
}

// TestNotice sends one to the person's own address, or to the webhook. failure says why it did not arrive.
func (a *Admin) TestNotice(ctx context.Context, by auth.Caller, channel string) (failure, err error) {
	if err := require(by.Caller, nil, "a test notice"); err != nil {
		return nil, err
	}
	switch sender := a.Notices; {
	case channel == "webhook" && sender.Webhook != nil:
		return sender.Test(ctx, sender.Webhook.Name(), "")
	case channel != "email" || sender.Mail == nil:
		return nil, httpjson.Refuse(http.StatusBadRequest, "this server has no such channel")
	}
	choice, err := a.choiceOf(ctx, by, nil)
	if err != nil {
		return nil, err
	}
	if choice.Address == "" {
		return nil, errNoAddress
	}
	return a.Notices.Test(ctx, by.ID, choice.Address)
}
