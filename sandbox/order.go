package sandbox

import (
	"fmt"
	"slices"
	"time"
)

type orderStatus string

const (
	pending   orderStatus = "pending"
	confirmed orderStatus = "confirmed"
	partial   orderStatus = "partial"
	shipped   orderStatus = "shipped"
	delivered orderStatus = "delivered"
	cancelled orderStatus = "cancelled"
)

type paymentStatus string

const (
	unpaid        paymentStatus = "pending"
	paid          paymentStatus = "paid"
	paymentFailed paymentStatus = "failed"
	refunded      paymentStatus = "refunded"
)

// order is stored exactly as the API shows it.
type order struct {
	ID               int64           `json:"id"`
	Number           string          `json:"number"`
	Status           orderStatus     `json:"status"`
	PaymentStatus    paymentStatus   `json:"payment_status"`
	PaymentProvider  string          `json:"payment_provider"`
	PaymentReference string          `json:"payment_reference,omitempty"`
	Currency         string          `json:"currency"`
	Subtotal         money           `json:"subtotal"`
	Shipping         money           `json:"shipping"`
	Discount         money           `json:"discount"`
	PaymentFee       money           `json:"payment_fee"`
	Tax              money           `json:"tax"`
	Total            money           `json:"total"`
	Refunded         money           `json:"refunded"`
	ShippingMethod   string          `json:"shipping_method,omitempty"`
	TaxInclusive     bool            `json:"tax_inclusive"`
	TaxExemption     *taxExemption   `json:"tax_exemption,omitempty"`
	Email            string          `json:"email"`
	Phone            string          `json:"phone,omitempty"`
	Name             string          `json:"name,omitempty"`
	Address          address         `json:"address"`
	Language         string          `json:"language"`
	Discounts        []orderDiscount `json:"discounts,omitempty"`
	Lines            []orderLine     `json:"line_items"`
	Fulfillments     []fulfillment   `json:"fulfillments"`
	Refunds          []refund        `json:"refunds"`
	Returns          []orderReturn   `json:"returns"`
	GiftCards        []giftCard      `json:"gift_cards,omitempty"`
	Metadata         metadata        `json:"metadata"`
	CreatedAt        time.Time       `json:"created_at"`
	UpdatedAt        time.Time       `json:"updated_at"`
}

type address struct {
	Name       string `json:"name,omitempty"`
	Phone      string `json:"phone,omitempty"`
	Line1      string `json:"line1"`
	Line2      string `json:"line2,omitempty"`
	City       string `json:"city"`
	State      string `json:"state,omitempty"`
	PostalCode string `json:"postal_code"`
	Country    string `json:"country"`
}

func (a address) check() error {
	if slices.ContainsFunc([]*string{&a.Line1, &a.City, &a.PostalCode, &a.Country}, isBlank) {
		return invalid("an address needs line1, city, postal_code and country")
	}
	return nil
}

type orderDiscount struct {
	DiscountID   int64  `json:"discount_id"`
	Code         string `json:"code,omitempty"`
	Title        string `json:"title"`
	Kind         string `json:"kind"`
	AmountMinor  int64  `json:"amount_minor"`
	FreeShipping bool   `json:"free_shipping,omitempty"`
}

type taxExemption struct {
	GroupID   int64  `json:"group_id"`
	GroupCode string `json:"group_code"`
	GroupName string `json:"group_name"`
}

// giftCard is one that an order bought. Whoever has its code can spend it.
type giftCard struct {
	ID      int64  `json:"id"`
	Code    string `json:"code"`
	Balance money  `json:"balance"`
	Active  bool   `json:"active"`
}

// goods names what a line, a parcel or a return holds.
type goods struct {
	SKU          string `json:"sku"`
	Title        string `json:"title"`
	VariantLabel string `json:"variant_label,omitempty"`
}

type orderLine struct {
	ID        int64 `json:"id"`
	ProductID int64 `json:"product_id,omitempty"`
	VariantID int64 `json:"variant_id,omitempty"`
	goods
	Tax              lineTax  `json:"tax"`
	Quantity         int64    `json:"quantity"`
	ShippedQuantity  int64    `json:"shipped_quantity"`
	ReturnedQuantity int64    `json:"returned_quantity,omitempty"`
	UnitPrice        money    `json:"unit_price"`
	Total            money    `json:"total"`
	LocationID       int64    `json:"location_id,omitempty"` // 0 if the line took no stock
	Metadata         metadata `json:"metadata"`
}

type lineTax struct {
	Name        string `json:"name,omitempty"`
	RateBP      int64  `json:"rate_bp"`
	AmountMinor int64  `json:"amount_minor"`
}

type orderReturn struct {
	ID             int64        `json:"id"`
	OrderID        int64        `json:"order_id"`
	Status         string       `json:"status"`
	Reason         string       `json:"reason,omitempty"`
	Lines          []returnLine `json:"lines"`
	Units          int64        `json:"units"`
	RestockedUnits int64        `json:"restocked_units"`
	Refundable     money        `json:"refundable"`
	Metadata       metadata     `json:"metadata"`
	CreatedAt      time.Time    `json:"created_at"`
	UpdatedAt      time.Time    `json:"updated_at"`
}

type returnLine struct {
	ID          int64 `json:"id"`
	OrderLineID int64 `json:"order_line_id"`
	goods
	Quantity   int64 `json:"quantity"`
	Restocked  bool  `json:"restocked"`
	LocationID int64 `json:"location_id,omitempty"` // 0 unless restocked
	Refundable money `json:"refundable"`
}

func (t *tx) order(id int64) *order { return byID[order](t, "orders", "order", id) }

// newOrder has no lines, and is not saved.
func (t *tx) newOrder(method, email string, who contact) *order {
	id := t.nextID("order")
	return &order{
		ID: id, Number: fmt.Sprintf("%s%06d", orderPrefix, id), Status: confirmed, PaymentStatus: unpaid,
		PaymentProvider: method, Currency: currencyMark, Language: language,
		Email: email, Name: who.Name, Phone: who.Phone, Address: who.Address,
		Fulfillments: []fulfillment{}, Refunds: []refund{}, Returns: []orderReturn{}, CreatedAt: t.now,
	}
}

// saveOrder stamps o as changed now.
func (t *tx) saveOrder(o *order) {
	o.UpdatedAt = t.now
	var units int64
	for _, line := range o.Lines {
		units += line.Quantity
	}
	t.put(`REPLACE INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, o,
		o.ID, fold(o.Number), o.Status, o.PaymentStatus, fold(o.Email), fold(o.Name), o.CreatedAt.UnixMicro(),
		units, o.Subtotal, o.Discount, o.Shipping, o.Tax, o.Total, o.Refunded)
}
