package sandbox

import (
	"fmt"
	"slices"
	"time"
)

// Tests and the manual rely on these ids.
const (
	toteVariant     = 1
	mugVariant      = 2
	lowVariant      = 3
	oversoldVariant = 4
)

var (
	seedCategories  = []string{"Bags", "Kitchen", "Apparel", "Home", "Stationery"}
	seedCollections = []string{"Bestsellers", "New arrivals", "Gifts"}
	seedVendors     = []string{"Harbor Goods", "Juniper Works", "Northfield Supply", "Tern & Finch"}
	seedTags        = []string{"eco", "gift", "handmade", "new", "outdoor", "seasonal"}
	seedRanges      = []string{"Alder", "Coastal", "Field", "Heritage", "Meadow", "Summit"}

	sizes  = optionInput{"Size", []string{"S", "M", "L"}}
	colors = optionInput{"Color", []string{"Sand", "Slate"}}
)

// ware is a kind of product.
type ware struct {
	name     string
	category int64
	price    int64
	option   optionInput
}

// Each of these is made in every range.
var seedWares = []ware{
	{"Backpack", 1, 8900, colors}, {"Duffel", 1, 11000, colors}, {"Zip Pouch", 1, 1800, optionInput{}},
	{"Teapot", 2, 4600, optionInput{}}, {"Serving Board", 2, 3800, optionInput{}}, {"Water Bottle", 2, 2800, colors},
	{"T-Shirt", 3, 2600, sizes}, {"Hoodie", 3, 6800, sizes}, {"Rain Jacket", 3, 12800, sizes}, {"Beanie", 3, 2200, colors},
	{"Wool Blanket", 4, 9800, colors}, {"Candle", 4, 2000, optionInput{}}, {"Desk Lamp", 4, 7400, optionInput{}},
	{"Notebook", 5, 1400, optionInput{}}, {"Fountain Pen", 5, 4200, optionInput{}}, {"Planner", 5, 2400, optionInput{}},
}

func (s *seeder) catalog() {
	for i, title := range seedCategories {
		c := fullCategory{category: category{s.nextID("category"), slugify(title), title, title}, Position: i, stamps: s.stamps()}
		s.save("categories", c.ID, c)
	}
	var collections []collection
	for _, title := range seedCollections {
		collections = append(collections, s.addCollection(collectionInput{Title: title}).collection)
	}
	s.knownProducts()
	generated, perSeries := s.size.Products-len(s.items), len(seedRanges)*len(seedWares)
	for i := range generated {
		s.now = s.now.Add((20 * day / time.Duration(generated)).Truncate(time.Second))
		w := seedWares[i%len(seedWares)]
		w.name, w.price = seedRanges[i%perSeries/len(seedWares)]+" "+w.name, w.price+100*s.dice.Int64N(8)
		if i >= perSeries {
			w.name += fmt.Sprint(" ", 1+i/perSeries)
		}
		s.generatedProduct(w, pick(s, collections))
	}
	s.exec(placeNewestFirst)
}

// picture gives product 1 its one picture.
func (s *seeder) picture() {
	m := s.addMedia(mediaInput{URL: "https://images.example.com/canvas-tote-bag.jpg", Alt: "The Canvas Tote Bag, from the front"})
	s.fail(s.hang(s.product(s.items[toteVariant-1].ProductID), []int64{m.ID}))
}

// describe starts the input for an active product.
func (s *seeder) describe(w ware) productInput {
	vendor := pick(s, seedVendors)
	return productInput{productFields: productFields{
		Title: &w.name, Status: new("active"), Vendor: &vendor, ProductType: &seedCategories[w.category-1],
		Description: new(fmt.Sprintf("The %s, made in small batches by %s for everyday use.", w.name, vendor)),
		Tags:        &[]string{pick(s, seedTags), pick(s, seedTags)},
		CategoryID:  given(w.category),
	}}
}

func given(n int64) nullable[int64] { return nullable[int64]{present: true, value: &n} }

// knownProducts adds products 1 to 4. Generated orders leave them alone, so
// their stock is as the manual says.
func (s *seeder) knownProducts() {
	for _, known := range []struct {
		ware
		stock  int32
		fields variantFields
	}{
		{ware{name: "Canvas Tote Bag", category: 1, price: 4000}, 500,
			variantFields{SKU: new("TOTE-001"), CostMinor: given(1500), CompareAtPriceMinor: given(5000)}},
		{ware{name: "Stoneware Mug", category: 2, price: 2400}, 78, variantFields{SKU: new("MUG-001"), CostMinor: given(900)}},
		{ware{name: "Brass Bookmark", category: 5, price: 1200}, 3, variantFields{SKU: new("MARK-001")}},
		{ware{name: "Walnut Desk Tray", category: 4, price: 5600}, 0, variantFields{SKU: new("TRAY-001"), ContinueSelling: new(true)}},
	} {
		in := s.describe(known.ware)
		known.fields.PriceMinor = &known.price
		in.Variants = []variantInput{{variantFields: known.fields, StockOnHand: known.stock}}
		_, variants := s.addProduct(in)
		s.items = append(s.items, item{variants[0], known.name})
	}
	s.moveStock(s.items[oversoldVariant-1].variant, defaultLocation, movement{Kind: "sell", Source: "checkout", OnHandDelta: -2})
}

func (s *seeder) generatedProduct(w ware, featured collection) {
	in := s.describe(w)
	if s.chance(12) {
		in.Status = new(pick(s, []string{"draft", "archived"}))
	}
	fields := variantFields{PriceMinor: &w.price}
	fields.WeightGrams = new(100 + 50*s.dice.Int64N(20))
	if s.chance(70) {
		fields.CostMinor = given(w.price * (35 + s.dice.Int64N(20)) / 100)
	}
	if s.chance(20) {
		fields.CompareAtPriceMinor = given(w.price + w.price/400*100)
	}
	if w.option.Name == "" {
		in.Variants = []variantInput{{variantFields: fields, StockOnHand: s.shelf()}}
	} else {
		in.Options = []optionInput{w.option}
		for _, value := range w.option.Values {
			in.Variants = append(in.Variants, variantInput{variantFields: fields, Options: []string{value}, StockOnHand: s.shelf()})
		}
		if w.option.Name == sizes.Name { // a size with no variant, so that one can be added
			in.Options[0].Values = slices.Concat(sizes.Values, []string{"XL"})
		}
	}
	p, variants := s.addProduct(in)
	for _, v := range variants {
		s.items = append(s.items, item{v, p.Title})
		if p.Status == "active" {
			s.onSale = append(s.onSale, item{v, p.Title})
		}
		if v.Available > defaultThreshold && s.chance(35) {
			at := pick(s, []int64{shopLocation, shopLocation, shopLocation, closedLocation})
			s.moveStock(v, at, movement{Kind: "adjust", OnHandDelta: 1 + s.dice.Int64N(12), Reason: "Delivery"})
		}
	}
	if s.chance(60) {
		return
	}
	p.Collections = []collection{featured}
	s.saveProduct(p)
}

// shelf returns a stock level, now and then a low one.
func (s *seeder) shelf() int32 {
	if s.chance(12) {
		return s.dice.Int32N(defaultThreshold + 1)
	}
	return 12 + s.dice.Int32N(110)
}
