package sandbox

import (
	"bytes"
	"slices"
	"strings"
)

type orderPatch struct {
	Email            *string   `json:"email"`
	Phone            *string   `json:"phone"`
	Name             *string   `json:"name"`
	Address          *address  `json:"address"`
	PaymentProvider  *string   `json:"payment_provider"`
	PaymentReference *string   `json:"payment_reference"`
	Metadata         *metadata `json:"metadata"`
}

func (in orderPatch) check() error {
	if in == (orderPatch{}) {
		return invalid("give at least one field to change")
	}
	if in.Email != nil && isBlank(in.Email) {
		return invalid("email cannot be blank")
	}
	if a := in.Address; a != nil && slices.ContainsFunc([]*string{&a.Line1, &a.City, &a.PostalCode, &a.Country}, isBlank) {
		return invalid("an address needs line1, city, postal_code and country")
	}
	if in.PaymentProvider != nil {
		if _, ok := findProvider(paymentMethods, *in.PaymentProvider); !ok {
			return invalid("there is no payment method %q", *in.PaymentProvider)
		}
	}
	if in.Metadata != nil {
		if note, ok := (*in.Metadata)["notes"]; ok && !bytes.HasPrefix(note, []byte(`"`)) {
			return invalid("metadata.notes must be a string")
		}
	}
	return nil
}

func patchOrder(c *call) (reply, error) {
	var in orderPatch
	id, err := c.pathBody(&in)
	if err != nil {
		return reply{}, err
	}
	if err := in.check(); err != nil {
		return reply{}, err
	}
	metadataOnly := in == orderPatch{Metadata: in.Metadata}
	o, err := c.order(id)
	switch {
	case err != nil:
		return reply{}, err
	case in.PaymentProvider != nil && *in.PaymentProvider != o.PaymentProvider && o.Refunded > 0:
		return reply{}, conflict("order %s has a refund, so its payment method cannot change", o.Number)
	case o.Status == cancelled && !metadataOnly:
		return reply{}, conflict("order %s is cancelled; only its metadata can change", o.Number)
	}
	for field, given := range map[*string]*string{
		&o.Email: in.Email, &o.Phone: in.Phone, &o.Name: in.Name,
		&o.PaymentProvider: in.PaymentProvider, &o.PaymentReference: in.PaymentReference,
	} {
		if given != nil {
			*field = strings.TrimSpace(*given)
		}
	}
	assign(&o.Address, in.Address)
	assign(&o.Metadata, in.Metadata)
	if metadataOnly {
		return record(o), c.saveChange(o, "order.note", "", "Changed the note or other metadata")
	}
	return record(o), c.saveChange(o, "order.update", "order.edited", "Changed the order's details")
}

// markUnpaid leaves the status and the stock alone: a confirmed order stays so.
func markUnpaid(c *call) (reply, error) {
	o, err := c.pathOrder(nil)
	switch {
	case err != nil:
		return reply{}, err
	case o.Refunded > 0:
		return reply{}, conflict("order %s has a refund and cannot be marked unpaid", o.Number)
	case o.PaymentStatus != paid:
		return record(o), nil
	case o.Status == cancelled:
		return reply{}, conflict("order %s is cancelled and cannot be marked unpaid", o.Number)
	}
	o.PaymentStatus, o.PaymentReference = unpaid, ""
	return record(o), c.saveChange(o, "order.mark_unpaid", "order.unpaid", "Marked unpaid")
}

func patchFulfillment(c *call) (reply, error) {
	var in struct {
		Tracking *string `json:"tracking"`
		Carrier  *string `json:"carrier"`
	}
	id, err := c.pathBody(&in)
	switch {
	case err != nil:
		return reply{}, err
	case in.Tracking == nil && in.Carrier == nil:
		return reply{}, invalid("give tracking, carrier or both")
	case !isBlank(in.Carrier) && carrierNames[fold(*in.Carrier)] == "":
		return reply{}, invalid("there is no carrier %q", *in.Carrier)
	}
	o, found, err := document[*order](c.tx, `SELECT doc FROM orders, json_each(doc, '$.fulfillments') WHERE value ->> 'id' = ?`, id)
	if err != nil {
		return reply{}, err
	}
	if !found {
		return reply{}, notFound("fulfillment %d not found", id)
	}
	parcel := &o.Fulfillments[slices.IndexFunc(o.Fulfillments, func(f fulfillment) bool { return f.ID == id })]
	carrier := parcel.Carrier
	if in.Tracking != nil && strings.TrimSpace(*in.Tracking) != parcel.Tracking {
		parcel.Tracking, carrier = strings.TrimSpace(*in.Tracking), "" // the old carrier went with the old number
	}
	assign(&carrier, in.Carrier)
	parcel.setCarrier(carrier)
	return record(parcel), c.saveChange(o, "order.shipment_update", "", "Changed a parcel's tracking")
}
