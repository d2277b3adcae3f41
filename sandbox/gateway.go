package sandbox

import (
	"crypto/rand"
	"fmt"
	"strings"
)

const (
	cashOnDelivery = "cod"
	// declinePrefix lets a client practise the simulated gateway's failures. On an
	// order's email it makes the gateway unreachable; on its payment reference it
	// makes it decline refunds.
	declinePrefix = "decline"
	// On a payment reference, these two make a refund go through at the gateway while the
	// shop lists it as failed, or as pending. The engine does so when a request ends early.
	timeoutPrefix = "timeout"
	stallPrefix   = "stall"
)

// paymentStart tells a storefront what the shopper must do next.
type paymentStart struct {
	Kind       string            `json:"kind"`
	Provider   string            `json:"provider"`
	Reference  string            `json:"reference,omitempty"`
	ClientData map[string]string `json:"client_data,omitempty"`
}

// startPayment plays the gateway for a new order.
func startPayment(o *order) (start paymentStart, ok bool) {
	if o.PaymentProvider == cashOnDelivery || o.Total == 0 {
		return paymentStart{Kind: "none", Provider: o.PaymentProvider}, true
	}
	if strings.HasPrefix(o.Email, declinePrefix) {
		return paymentStart{}, false
	}
	o.PaymentReference = intentReference(o)
	secret := map[string]string{"client_secret": o.PaymentReference + "_secret_" + rand.Text()}
	return paymentStart{"client_action", o.PaymentProvider, o.PaymentReference, secret}, true
}

// charge is what the gateway knows of an order's payment.
type charge struct {
	Paid      bool   `json:"paid"`
	Failed    bool   `json:"failed"`
	Reference string `json:"reference"`
	Amount    money  `json:"amount"`
	Detail    string `json:"detail"`
}

func intentReference(o *order) string { return fmt.Sprintf("pi_sandbox_%06d", o.ID) }

func chargeReference(o *order) string { return fmt.Sprintf("ch_sandbox_%06d", o.ID) }

func captured(o *order) charge {
	return charge{Paid: true, Reference: chargeReference(o), Amount: o.Total, Detail: "the payment was captured"}
}

// askGateway finds in the table charges, by order id, what the shop has not been
// told. Of other orders the gateway knows what it has reported already.
func (t *tx) askGateway(o *order) (charge, error) {
	switch untold, found := document[charge](t, `SELECT doc FROM charges WHERE id = ?`, o.ID); {
	case found:
		return untold, nil
	case strings.HasPrefix(o.Email, declinePrefix):
		return charge{}, errInternal
	case o.PaymentReference == chargeReference(o):
		return captured(o), nil
	case o.PaymentStatus == paymentFailed:
		return charge{Failed: true, Reference: o.PaymentReference, Amount: o.Total, Detail: "the card was declined"}, nil
	}
	return charge{Reference: o.PaymentReference, Amount: o.Total, Detail: "no payment has been made"}, nil
}

// checkPayment records a payment that the gateway has. A failure is only reported.
func checkPayment(c *call) (reply, error) {
	o := c.order(c.pathID())
	if method, _ := findProvider(paymentMethods, o.PaymentProvider); !method.ChecksPayments || !method.Configured {
		return reply{}, conflict("payment method %q cannot be asked about a payment", o.PaymentProvider)
	}
	told, err := c.askGateway(o)
	news := told.Paid && o.PaymentStatus != paid && o.PaymentStatus != refunded
	switch {
	case err != nil || !news:
	case told.Amount != o.Total:
		err = conflict("the gateway took %d, and order %s comes to %d", told.Amount, o.Number, o.Total)
	case o.Status == cancelled:
		err = conflict("the gateway has been paid for order %s, which is cancelled", o.Number)
	default:
		c.takePayment(o, told.Reference)
	}
	return record(jsonObject{"provider": o.PaymentProvider, "gateway": told, "recorded": news, "order": o}), err
}
