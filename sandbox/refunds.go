package sandbox

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

const maxRefundReason = 500 // characters

type refund struct {
	ID                int64     `json:"id"`
	Amount            money     `json:"amount"`
	Reason            string    `json:"reason,omitempty"`
	Status            string    `json:"status"`
	Provider          string    `json:"provider"`
	ProviderReference string    `json:"provider_reference,omitempty"`
	Error             string    `json:"error,omitempty"`
	By                string    `json:"by,omitempty"`
	CreatedAt         time.Time `json:"created_at"`
}

func refundOrder(c *call) (reply, error) {
	var in struct {
		AmountMinor int64  `json:"amount_minor"`
		Reason      string `json:"reason"`
	}
	id := c.pathID()
	c.decodeOptional(&in)
	if utf8.RuneCountInString(in.Reason) > maxRefundReason {
		return reply{}, invalid("reason is longer than %d characters", maxRefundReason)
	}
	o := c.order(id)
	amount, err := o.refundable(money(in.AmountMinor))
	if err != nil {
		return reply{}, err
	}
	if c.caller != nil && !c.caller.isSession() {
		// The engine stores who refunds in a column that must name an operator.
		return reply{}, errInternal
	}
	r := refund{Amount: amount, Reason: strings.TrimSpace(in.Reason), By: c.actor}
	if accepted := c.sendRefund(o, r); !accepted {
		c.saveOrder(o)
		return reply{failure: errInternal}, nil
	}
	c.saveEntry(o, timelineEntry{
		Action: "order.refund", Name: "order.refunded", Summary: fmt.Sprintf("Refunded %d in minor units", r.Amount), Reason: r.Reason,
	})
	return record(o), nil
}

// refundable returns the amount to refund when asked is requested. As in the
// engine, zero or less means all that is left.
func (o *order) refundable(asked money) (money, error) {
	method, _ := findProvider(paymentMethods, o.PaymentProvider)
	left := o.Total - o.Refunded
	for _, r := range o.Refunds {
		if r.Status == "pending" {
			left -= r.Amount
		}
	}
	switch {
	case o.PaymentStatus == refunded:
		return 0, conflict("order %s has already been refunded in full", o.Number)
	case o.PaymentStatus != paid:
		return 0, conflict("order %s is not paid, so there is nothing to refund", o.Number)
	case asked > o.Total:
		return 0, invalid("a refund of %d is more than the order's total of %d", asked, o.Total)
	case !method.refunds:
		return 0, conflict("payment method %q does not support refunds", o.PaymentProvider)
	case left <= 0:
		return 0, conflict("order %s has nothing left to refund", o.Number)
	case asked > left:
		return 0, invalid("a refund of %d is more than the %d left to refund", asked, left)
	case asked <= 0:
		return left, nil
	}
	return asked, nil
}

// sendRefund plays the gateway and records its answer on o, either way.
func (t *tx) sendRefund(o *order, r refund) (accepted bool) {
	r.ID, r.Provider, r.CreatedAt = t.nextID("refund"), o.PaymentProvider, t.now
	switch {
	case strings.HasPrefix(o.PaymentReference, declinePrefix):
		r.Status, r.Error = "failed", "the simulated gateway declined the refund"
	case strings.HasPrefix(o.PaymentReference, timeoutPrefix):
		r.Status, r.Error = "failed", "context deadline exceeded"
	case strings.HasPrefix(o.PaymentReference, stallPrefix):
		r.Status = "pending"
	default:
		r.Status, r.ProviderReference = "succeeded", fmt.Sprintf("re_sandbox_%06d", r.ID)
		if o.Refunded += r.Amount; o.Refunded == o.Total {
			o.PaymentStatus = refunded
		}
	}
	o.Refunds = append(o.Refunds, r)
	return r.Status == "succeeded"
}
