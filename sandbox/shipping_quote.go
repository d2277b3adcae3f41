package sandbox

import "slices"

// shippingFor prices the delivery of o. A rateID of 0 takes the first rate on offer.
func (t *tx) shippingFor(o *order, variants []*variant, groups []group, rateID int64) (money, error) {
	var offered []shippingRate
	price := money(0)
	switch {
	case !slices.ContainsFunc(variants, func(v *variant) bool { return v.RequiresShipping }):
	case !t.exists(`shipping_rates WHERE doc ->> 'active'`):
		price = flatShipping
	default:
		if offered = t.ratesOnOffer(o, variants, groups); len(offered) == 0 {
			return 0, invalid("the shop does not deliver this order to this address")
		}
	}
	for _, r := range offered {
		if rateID == 0 || r.ID == rateID {
			return r.Price + money(r.HandlingFeeMinor), nil
		}
	}
	if rateID != 0 {
		return 0, conflict("shipping rate %d is not on offer for this order", rateID)
	}
	return price, nil
}

// ratesOnOffer gives the members of a group its rates in place of the public ones.
func (t *tx) ratesOnOffer(o *order, variants []*variant, groups []group) []shippingRate {
	sizes := map[string]int64{"price": int64(o.Subtotal)}
	for i, v := range variants {
		if v.RequiresShipping {
			sizes["weight"] += v.WeightGrams * o.Lines[i].Quantity
		}
	}
	var public, own []shippingRate
	for _, r := range t.ratesOf(t.zoneAt(o.Address)) {
		switch low, high := r.band(); {
		case !r.Active || sizes[r.Basis] < low || !below(sizes[r.Basis], high):
		case r.GroupID == nil:
			public = append(public, r)
		case slices.ContainsFunc(groups, func(g group) bool { return g.ID == *r.GroupID }):
			own = append(own, r)
		}
	}
	if own != nil {
		return own
	}
	return public
}

// zoneAt returns the id of the narrowest zone that has the address, or 0.
func (t *tx) zoneAt(to address) (id int64) {
	covers := func(codes []string, place string) bool {
		return len(codes) == 0 || slices.Contains(codes, placeCode(place))
	}
	best := -1
	for _, z := range t.zones() {
		rank := 2*min(len(z.States), 1) + min(len(z.Countries), 1)
		if z.Active && covers(z.Countries, to.Country) && covers(z.States, to.State) && rank > best {
			id, best = z.ID, rank
		}
	}
	return id
}
