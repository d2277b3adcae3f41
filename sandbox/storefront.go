package sandbox

import (
	"cmp"
	"crypto/rand"
	"strings"
)

// These are the few public routes that a shopper needs to buy with a gift card.

// basket is a live cart. Its id is the shopper's secret.
type basket struct {
	ID       string       `json:"id"`
	Lines    []basketLine `json:"line_items"`
	GiftCard int64        `json:"gift_card_id,omitempty"`
}

func createBasket(c *call) (reply, error) {
	return created(c.saveBasket(basket{ID: rand.Text(), Lines: []basketLine{}})), nil
}

func (t *tx) saveBasket(b basket) basket {
	t.put(`REPLACE INTO baskets VALUES (?, ?)`, b, b.ID)
	return b
}

func (t *tx) basket(id string) basket {
	b, found := document[basket](t, `SELECT doc FROM baskets WHERE id = ?`, id)
	if !found {
		t.fail(notFound("cart not found"))
	}
	return b
}

func addToBasket(c *call) (reply, error) {
	var in struct {
		VariantID int64 `json:"variant_id"`
		Quantity  int64 `json:"quantity"`
	}
	c.decode(&in)
	b := c.basket(c.params["token"])
	b.Lines = append(b.Lines, basketLine{VariantID: c.variant(in.VariantID).ID, Quantity: cmp.Or(in.Quantity, 1)})
	return record(c.saveBasket(b)), nil
}

func offerGiftCard(c *call) (reply, error) {
	var in struct {
		Code string `json:"code"`
	}
	c.decode(&in)
	b := c.basket(c.params["token"])
	card, found := document[issuedCard](c.tx, `SELECT doc FROM gift_cards WHERE doc ->> 'code' = upper(?)`, strings.TrimSpace(in.Code))
	if !found || card.Balance == 0 {
		return reply{}, invalid("this gift card is not known, or has nothing left")
	}
	b.GiftCard = card.ID
	c.saveBasket(b)
	return record(jsonObject{"last4": card.Last4, "balance": card.Balance}), nil
}

func checkOutBasket(c *call) (reply, error) {
	var in struct {
		CartID  string  `json:"cart_id"`
		Email   string  `json:"email"`
		Name    string  `json:"name"`
		Phone   string  `json:"phone"`
		Address address `json:"address"`
	}
	c.decode(&in)
	b := c.basket(in.CartID)
	c.exec(`DELETE FROM baskets WHERE id = ?`, b.ID)
	order := orderInput{Email: in.Email, Name: in.Name, Phone: in.Phone, Address: in.Address, Lines: b.Lines, PaymentMethod: c.params["method"]}
	return c.placeOrder(order, b.GiftCard)
}
