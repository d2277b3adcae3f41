package sandbox

import (
	"math/rand/v2"
	"time"
)

const (
	day       = 24 * time.Hour
	tradeDays = 90

	shopLocation   = 2
	closedLocation = 3
)

// seeder fills an empty database. It goes through the API's own rules where
// there are any, moving the transaction's clock to date what it makes. Every
// seeding gives the same shop; only the dates follow the day it is done.
type seeder struct {
	*tx
	size    size
	today   time.Time
	dice    *rand.Rand
	items   []item // every variant, by id - 1
	onSale  []item // those that generated orders may hold
	welcome *discount
}

type item struct {
	*variant
	title string
}

func seed(t *tx, shop seeding) {
	t.setLocale(shop.locale)
	t.put(`REPLACE INTO meta VALUES ('size', ?)`, shop.size)
	s := &seeder{tx: t, size: shop.size, today: t.now.Truncate(time.Second), dice: rand.New(rand.NewPCG(2026, 1))}
	s.now = s.today.Add(-(tradeDays + 30) * day)
	for _, step := range []func(){
		s.team, s.locations, s.seedTaxRates, s.catalog, s.picture, s.discounts, s.groups, s.orders, s.passwordReset, s.carts, s.reviews, s.inbox,
	} {
		step()
	}
}

func (s *seeder) chance(percent int) bool { return s.dice.IntN(100) < percent }

func pick[T any](s *seeder, from []T) T { return from[s.dice.IntN(len(from))] }

func (s *seeder) team() {
	for i, role := range []string{"owner", "manager", "staff"} {
		who := superuser{ID: int64(i + 1), Email: role + "@example.com", Role: role, CreatedAt: s.now, UpdatedAt: s.now}
		s.counters["user"] = max(s.counters["user"], who.ID)
		s.put(`INSERT INTO users VALUES (?, ?)`, who, who.Email)
	}
}

func (s *seeder) locations() {
	for _, l := range []location{
		{ID: defaultLocation, Code: "main", Name: "Main warehouse", Active: true},
		{ID: shopLocation, Code: "shop", Name: "Downtown shop", Active: true},
		{ID: closedLocation, Code: "popup", Name: "Summer pop-up (closed)"},
	} {
		s.counters["location"] = l.ID
		s.put(`INSERT INTO locations VALUES (?, ?)`, l, l.ID)
	}
}

func (s *seeder) discounts() {
	s.welcome = s.addDiscount(discountTerms{Code: "WELCOME10", Title: "Welcome offer", Kind: "percentage", ValueBP: 1000, Active: true})
	s.addDiscount(discountTerms{Code: "FREESHIP", Title: "Free shipping weekend", Kind: "free_shipping"})
}

func (s *seeder) groups() {
	wholesale := s.addGroup(groupInput{Code: "wholesale", Name: "Wholesale"})
	s.addGroup(groupInput{Code: "charity", Name: "Charities", TaxExempt: true})
	s.addGroup(groupInput{Code: "newsletter", Name: "Newsletter"})
	s.join(wholesale.ID, nthShopper(0).email)
	prices := s.addPriceList(priceListFields{Name: new("Wholesale prices"), GroupID: given(wholesale.ID)})
	s.savePrice(prices.ID, priceRow{VariantID: toteVariant, MinQuantity: 1, AmountMinor: 3200})
}

// passwordReset is a message that cannot be sent again.
func (s *seeder) passwordReset() {
	s.now = s.today.Add(-60 * day)
	s.notify(emailNotifier.message("superuser.password_reset", "Password reset", "staff@example.com"))
}
