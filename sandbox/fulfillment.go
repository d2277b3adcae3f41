package sandbox

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

type fulfillment struct {
	ID          int64             `json:"id"`
	Provider    string            `json:"provider"`
	Tracking    string            `json:"tracking,omitempty"`
	Carrier     string            `json:"carrier,omitempty"`
	CarrierName string            `json:"carrier_name,omitempty"`
	TrackingURL string            `json:"tracking_url,omitempty"`
	Status      orderStatus       `json:"status"`
	Metadata    map[string]string `json:"metadata"` // null when none was sent
	CreatedAt   time.Time         `json:"created_at"`
	Lines       []parcelLine      `json:"lines"`
}

type parcelLine struct {
	lineQuantity
	goods
}

type lineQuantity struct {
	OrderLineID int64 `json:"order_line_id"`
	Quantity    int64 `json:"quantity"`
}

type shipment struct {
	OrderID  int64             `json:"order_id"`
	Provider string            `json:"provider"`
	Tracking string            `json:"tracking"`
	Carrier  string            `json:"carrier"`
	Lines    []lineQuantity    `json:"lines"`
	Meta     map[string]string `json:"meta"`
}

func createFulfillment(c *call) (reply, error) {
	var in shipment
	c.decode(&in)
	if in.OrderID <= 0 {
		return reply{}, invalid("order_id is required")
	}
	in.Provider = cmp.Or(in.Provider, "manual")
	switch carrier, ok := findProvider(fulfillmentProviders, in.Provider); {
	case !ok:
		return reply{}, notFound("fulfillment provider %q not found", in.Provider)
	case !carrier.Configured:
		return reply{}, conflict("fulfillment provider %q is not set up", in.Provider)
	}
	o := c.order(in.OrderID)
	if err := c.ship(o, in); err != nil {
		return reply{}, err
	}
	c.saveChange(o, "order.ship", "order.shipped", "Shipped a parcel")
	return created(o), nil
}

// ship adds a parcel to o. Stock does not move: it left when o was confirmed.
func (t *tx) ship(o *order, in shipment) error {
	switch o.Status {
	case confirmed, partial:
	case shipped, delivered:
		return conflict("order %s has already shipped", o.Number)
	default:
		return conflict("order %s is %s; only a confirmed order can ship", o.Number, o.Status)
	}
	if len(in.Lines) == 0 {
		in.Lines = o.unshipped()
	}
	parcel := fulfillment{
		ID: t.nextID("fulfillment"), Provider: in.Provider, Tracking: strings.TrimSpace(in.Tracking),
		Status: shipped, Metadata: in.Meta, CreatedAt: t.now,
	}
	for _, want := range in.Lines {
		i := slices.IndexFunc(o.Lines, func(l orderLine) bool { return l.ID == want.OrderLineID })
		if i < 0 {
			return invalid("order %s has no line %d", o.Number, want.OrderLineID)
		}
		line := &o.Lines[i]
		switch left := line.Quantity - line.ShippedQuantity; {
		case slices.ContainsFunc(parcel.Lines, func(l parcelLine) bool { return l.OrderLineID == line.ID }):
			return invalid("line %d is listed twice", line.ID)
		case want.Quantity < 1:
			return invalid("the quantity of line %d must be at least 1", line.ID)
		case want.Quantity > left:
			return invalid("line %d has %d left to ship, not %d", line.ID, left, want.Quantity)
		}
		line.ShippedQuantity += want.Quantity
		parcel.Lines = append(parcel.Lines, parcelLine{want, line.goods})
	}
	parcel.setCarrier(in.Carrier)
	o.Fulfillments = append(o.Fulfillments, parcel)
	o.Status = partial
	if len(o.unshipped()) == 0 {
		o.Status = shipped
	}
	return nil
}

// setCarrier guesses from the tracking number when code is blank.
func (f *fulfillment) setCarrier(code string) {
	f.Carrier = cmp.Or(strings.TrimSpace(code), guessCarrier(f.Tracking))
	f.CarrierName, f.TrackingURL = carrierNames[f.Carrier], ""
	if f.CarrierName != "" && f.Tracking != "" {
		f.TrackingURL = "https://tracking.example.com/" + f.Carrier + "/" + url.PathEscape(f.Tracking)
	}
}

func (o *order) unshipped() []lineQuantity {
	var rest []lineQuantity
	for _, line := range o.Lines {
		if left := line.Quantity - line.ShippedQuantity; left > 0 {
			rest = append(rest, lineQuantity{line.ID, left})
		}
	}
	return rest
}

var carrierNames = map[string]string{"ups": "UPS", "usps": "USPS", "fedex": "FedEx", "dhl": "DHL"}

func listCarriers(*call) (reply, error) {
	var carriers []jsonObject
	for _, code := range slices.Sorted(maps.Keys(carrierNames)) {
		carriers = append(carriers, jsonObject{"code": code, "name": carrierNames[code]})
	}
	return wholeList(carriers), nil
}

func guessCarrier(tracking string) string {
	if len(tracking) == 18 && strings.EqualFold(tracking[:2], "1Z") {
		return "ups"
	}
	if strings.Trim(tracking, "0123456789") != "" {
		return ""
	}
	return map[int]string{10: "dhl", 12: "fedex", 15: "fedex", 20: "usps", 22: "usps"}[len(tracking)]
}
