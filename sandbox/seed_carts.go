package sandbox

import "time"

func (s *seeder) carts() {
	for _, known := range []struct {
		state   string
		who     shopper
		daysAgo time.Duration
		purchase
	}{
		{"converted", nthShopper(0), 89, purchase{mugVariant, 2}},
		{"abandoned", nthShopper(1), 45, purchase{toteVariant, 3}},
		{"abandoned", shopper{}, 40, purchase{mugVariant, 1}},
		{"abandoned", nthShopper(2), 35, purchase{lowVariant, 1}},
		{"live", nthShopper(3), 1, purchase{toteVariant, 1}},
	} {
		at := s.today.Add(-known.daysAgo * day)
		c := cart{
			ID: s.nextID("cart"), State: known.state, Currency: currencyMark, Email: known.who.email, ItemCount: known.quantity,
			Subtotal: s.items[known.variantID-1].Price * money(known.quantity), CreatedAt: at, UpdatedAt: at,
		}
		s.put(`INSERT INTO carts VALUES (?, ?, ?)`, c, c.ID, at.UnixMicro())
		if c.State != "abandoned" {
			continue
		}
		a := &abandonment{
			ID: s.nextID("abandonment"), CartID: c.ID, Kind: "cart", Status: "abandoned", Email: c.Email, Name: known.who.Name,
			Subtotal: c.Subtotal, ItemCount: c.ItemCount, AbandonedAt: at.Add(time.Hour), LastActiveAt: at,
		}
		s.put(`INSERT INTO abandonments VALUES (?, ?, ?, ?)`, a, a.ID, known.variantID, a.AbandonedAt.UnixMicro())
	}
}
