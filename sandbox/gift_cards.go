package sandbox

import (
	"crypto/rand"
	"slices"
)

// issuedCard is a gift card that the shop has issued by hand.
type issuedCard struct {
	ID      int64  `json:"id"`
	Code    string `json:"code"`
	Last4   string `json:"last4"`
	Initial money  `json:"initial"`
	Balance money  `json:"balance"`
	Active  bool   `json:"active"`
	Email   string `json:"email"`
	Note    string `json:"note"`
	// Uses has what the card paid of each order.
	Uses []cardUse `json:"uses,omitempty"`
	stamps
}

type cardUse struct {
	Amount  money `json:"amount"`
	OrderID int64 `json:"order_id"`
}

func issueGiftCard(c *call) (reply, error) {
	var in struct {
		AmountMinor int64  `json:"amount_minor"`
		Email       string `json:"email"`
		Note        string `json:"note"`
	}
	if c.decode(&in); in.AmountMinor <= 0 {
		return reply{}, invalid("amount_minor must be above 0")
	}
	code, amount := rand.Text()[:16], money(in.AmountMinor)
	card := issuedCard{
		ID: c.nextID("gift card"), Code: code, Last4: code[12:], Initial: amount, Balance: amount,
		Active: true, Email: in.Email, Note: in.Note, stamps: c.stamps(),
	}
	c.save("gift_cards", card.ID, card)
	return created(card), nil
}

func listGiftCards(c *call) (reply, error) {
	l := &listing{doc: "json_remove(doc, '$.code', '$.uses')", from: "gift_cards", order: "id DESC"}
	l.filterWords(c.query.Get("q"), "email", "last4")
	return storedPage(c, l)
}

// spendCard takes what a card pays off o's total, as the engine does.
func (t *tx) spendCard(id int64, o *order) {
	card := byID[issuedCard](t, "gift_cards", "gift card", id)
	amount := min(card.Balance, o.Total)
	card.Balance, o.Total = card.Balance-amount, o.Total-amount
	card.Uses = append(card.Uses, cardUse{amount, o.ID})
	t.save("gift_cards", id, card)
}

// creditCards gives back what was paid of a cancelled order.
func (t *tx) creditCards(o *order) {
	for _, card := range documents[issuedCard](t, `SELECT doc FROM gift_cards, json_each(doc, '$.uses') WHERE value ->> 'order_id' = ?`, o.ID) {
		card.Balance += card.Uses[slices.IndexFunc(card.Uses, func(use cardUse) bool { return use.OrderID == o.ID })].Amount
		t.save("gift_cards", card.ID, card)
	}
}
