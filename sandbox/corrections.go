package sandbox

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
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
	if in.Address != nil {
		if err := in.Address.check(); err != nil {
			return err
		}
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
	id := c.pathBody(&in)
	if err := in.check(); err != nil {
		return reply{}, err
	}
	metadataOnly := in == orderPatch{Metadata: in.Metadata}
	o := c.order(id)
	switch {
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
	before := o.Metadata
	assign(&o.Metadata, in.Metadata)
	if metadataOnly && sameButForNotes(before, o.Metadata) {
		c.saveEntry(o, timelineEntry{
			Action: "order.note", Summary: "Changed the note", Before: before.note(), After: o.Metadata.note(),
		})
		return record(o), nil
	}
	c.saveChange(o, "order.update", "order.edited", "Changed the order's details")
	return record(o), nil
}

func (m metadata) note() metadata {
	if text, ok := m["notes"]; ok {
		return metadata{"notes": text}
	}
	return metadata{"notes": []byte(`""`)}
}

// sameButForNotes compares values, not their spelling.
func sameButForNotes(a, b metadata) bool {
	others := func(m metadata) jsonObject {
		var values jsonObject
		_ = json.Unmarshal(jsonvalue.MustEncode(m), &values) // it has just been encoded
		delete(values, "notes")
		return values
	}
	return reflect.DeepEqual(others(a), others(b))
}

// markUnpaid leaves the status and the stock alone: a confirmed order stays so.
func markUnpaid(c *call) (reply, error) {
	o := c.order(c.pathID())
	switch {
	case o.Refunded > 0:
		return reply{}, conflict("order %s has a refund and cannot be marked unpaid", o.Number)
	case o.PaymentStatus == paymentFailed && o.Status != cancelled:
		o.PaymentStatus = unpaid
		c.saveChange(o, "order.mark_unpaid", "", "Cleared the failed payment")
		return record(o), nil
	case o.PaymentStatus != paid:
		return record(o), nil
	}
	o.PaymentStatus, o.PaymentReference = unpaid, ""
	c.saveChange(o, "order.mark_unpaid", "order.unpaid", "Marked unpaid")
	return record(o), nil
}

// parcelOrder returns the order that has a parcel, and the parcel's index in it.
func (t *tx) parcelOrder(id int64) (*order, int, error) {
	o, found := document[*order](t, `SELECT doc FROM orders, json_each(doc, '$.fulfillments') WHERE value ->> 'id' = ?`, id)
	if !found {
		return nil, 0, notFound("fulfillment %d not found", id)
	}
	return o, slices.IndexFunc(o.Fulfillments, func(f fulfillment) bool { return f.ID == id }), nil
}

func patchFulfillment(c *call) (reply, error) {
	var in struct {
		Tracking *string `json:"tracking"`
		Carrier  *string `json:"carrier"`
	}
	id := c.pathBody(&in)
	switch {
	case in.Tracking == nil && in.Carrier == nil:
		return reply{}, invalid("give tracking, carrier or both")
	case !isBlank(in.Carrier) && carrierNames[fold(*in.Carrier)] == "":
		return reply{}, invalid("there is no carrier %q", *in.Carrier)
	}
	o, i, err := c.parcelOrder(id)
	if err != nil {
		return reply{}, err
	}
	parcel := &o.Fulfillments[i]
	carrier := parcel.Carrier
	if in.Tracking != nil && strings.TrimSpace(*in.Tracking) != parcel.Tracking {
		parcel.Tracking, carrier = strings.TrimSpace(*in.Tracking), "" // the old carrier went with the old number
	}
	if in.Carrier != nil {
		carrier = fold(*in.Carrier)
	}
	parcel.setCarrier(carrier)
	shown := *parcel
	shown.Lines = nil // the engine loads them only inside an order
	c.saveChange(o, correctTracking, "", "Changed a parcel's tracking")
	return record(shown), nil
}

// deleteFulfillment moves no stock, which left when the order was confirmed.
func deleteFulfillment(c *call) (reply, error) {
	o, i, err := c.parcelOrder(c.pathID())
	if err != nil {
		return reply{}, err
	}
	if o.Status == delivered {
		return reply{}, conflict("order %s has been delivered, so its parcels stay", o.Number)
	}
	for _, packed := range o.Fulfillments[i].Lines {
		o.line(packed.OrderLineID).ShippedQuantity -= packed.Quantity
	}
	o.Fulfillments, o.Status = slices.Delete(o.Fulfillments, i, i+1), partial
	if len(o.Fulfillments) == 0 {
		o.Status = confirmed
	}
	c.saveChange(o, "order.shipment_delete", "order.unshipped", "Took back a parcel")
	return record(o), nil
}
