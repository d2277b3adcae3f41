package sandbox

import "time"

func (s *seeder) carts() error {
	for _, known := range []struct {
		state, email string
		daysAgo      time.Duration
		purchase
	}{
		{"converted", nthShopper(0).email, 89, purchase{mugVariant, 2}},
		{"abandoned", nthShopper(1).email, 45, purchase{toteVariant, 3}},
		{"abandoned", "", 40, purchase{mugVariant, 1}},
		{"abandoned", nthShopper(2).email, 35, purchase{lowVariant, 1}},
		{"live", nthShopper(3).email, 1, purchase{toteVariant, 1}},
	} {
		at := s.today.Add(-known.daysAgo * day)
		c := cart{
			ID: s.nextID("cart"), State: known.state, Currency: currency, Email: known.email, ItemCount: known.quantity,
			Subtotal: s.items[known.variantID-1].Price * money(known.quantity), CreatedAt: at, UpdatedAt: at,
		}
		if err := s.put(`INSERT INTO carts VALUES (?, ?, ?)`, c, c.ID, at.UnixMicro()); err != nil {
			return err
		}
	}
	return nil
}
