package sandbox

import "time"

// customer is not stored: it is the orders that share an email address.
type customer struct {
	contact
	Email        string    `json:"email"`
	Orders       int64     `json:"orders"`
	Spent        money     `json:"spent"`
	FirstOrderAt time.Time `json:"first_order_at"`
	LastOrderAt  time.Time `json:"last_order_at"`
}

type contact struct {
	Name    string  `json:"name,omitempty"`
	Phone   string  `json:"phone,omitempty"`
	Address address `json:"address"`
}

type customerTotals struct {
	Email                      string
	Orders, Spent, First, Last int64
}

func listCustomers(c *call) (reply, error) {
	// The engine searches single orders and then groups them, so a name finds only the orders under it.
	q, matching := fold(c.query.Get("q")), "("+has("email")+" OR "+has("name")+")"
	l := &listing{
		doc: `json_object('email', email, 'orders', placed, 'spent', spent, 'first', earliest, 'last', latest)`,
		from: `(SELECT email, sum(status != 'cancelled') AS placed,
			sum(iif(payment_status = 'paid', total - refunded, 0)) AS spent,
			min(created_at) AS earliest, max(created_at) AS latest FROM orders WHERE ` + matching + ` GROUP BY email)`,
		args:  []any{q, q},
		order: "latest DESC, email", tiebreak: "email",
		sorts: map[string]string{
			"email": "email", "orders": "placed", "spent": "spent", "first_order_at": "earliest", "last_order_at": "latest",
		},
	}

	totals, meta := page[customerTotals](c, l)
	var rows []customer
	for _, sum := range totals {
		newest, _ := document[contact](c.tx,
			`SELECT doc FROM orders WHERE email = ? AND `+matching+` ORDER BY created_at DESC, id DESC LIMIT 1`, sum.Email, q, q)
		rows = append(rows, customer{
			contact: newest, Email: sum.Email, Orders: sum.Orders, Spent: money(sum.Spent),
			FirstOrderAt: time.UnixMicro(sum.First).UTC(), LastOrderAt: time.UnixMicro(sum.Last).UTC(),
		})
	}
	return list(rows, meta), nil
}
