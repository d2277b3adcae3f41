package gocommerce

import "context"

// A NotifyTemplate is the wording of one event on one channel.
type NotifyTemplate struct{ Channel, Event, Title, Description, Subject, Body string }

// A Notification is one message to one address.
type Notification struct {
	Event, Channel, To string
	Data               map[string]string
}

// RegisterNotifyTemplate gives an event its wording.
func (*App) RegisterNotifyTemplate(NotifyTemplate) {}

// Notify only logs, as an engine without a provider does.
func (a *App) Notify(ctx context.Context, n Notification) error {
	a.Log().InfoContext(ctx, "notification", "event", n.Event, "to", n.To, "subject", n.Data["subject"])
	return nil
}
