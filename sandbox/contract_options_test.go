package sandbox_test

import (
	"strings"
	"testing"
)

// newShirt comes in two sizes and two colours, with 5 of each.
func (a api) newShirt() node {
	var variants []obj
	for _, values := range [][]string{{"S", "Red"}, {"S", "Blue"}, {"M", "Red"}, {"M", "Blue"}} {
		variants = append(variants, obj{"options": values, "price_minor": 700, "stock_on_hand": 5})
	}
	return a.post("products", obj{"title": unique(), "status": "active", "variants": variants, "options": []obj{
		{"name": "Size", "values": []string{"S", "M"}}, {"name": "Color", "values": []string{"Red", "Blue"}},
	}}).want(201)
}

// axis names one of a product's options by its id, with new values.
func axis(option node, values ...any) obj {
	return obj{"id": option.num("id"), "name": option.str("name"), "values": values}
}

func TestContractVariantValuesAreLoose(t *testing.T) {
	a := target(t)
	path := route("products/%d/variants", a.newShirt())
	a.post(path, obj{"price_minor": 1, "options": []string{"blue", " m"}}).refused(409)
	a.post(path, obj{"price_minor": 1, "options": []string{"red"}}).want(201).is(obj{"options": []string{"Red"}})
}

func TestContractAddAndRenameValues(t *testing.T) {
	a := target(t)
	p := a.newShirt()
	path, size, color := route("products/%d/options", p), p.at("options.0"), p.at("options.1")
	body := obj{"generate_variants": true, "options": []obj{
		axis(size, obj{"id": size.num("values.0.id"), "value": "Small"}, "M", "Extra large", " ", "m"), axis(color, "Red", "Blue"),
	}}
	done := a.put(path, body).want(200)
	sku := strings.ToUpper(p.str("slug")) + "-EXTRA-LARGE-"
	done.at("changed").is(obj{
		"values_added": []string{"Size: Extra large"}, "values_renamed": []string{"Size: S → Small"},
		"variants_created": []string{sku + "RED", sku + "BLUE"}, "variants_removed": nil, "axes_added": nil,
	})
	done.at("product.variants").is(obj{
		"0.id": p.num("variants.0.id"), "0.label": "Small / Red", "0.available": 5,
		"5.price.amount_minor": 700, "5.available": 0, "6": absent{},
	})
	a.put(path, body).refused(400) // every id is new
}

func TestContractOptionsDeleteVariants(t *testing.T) {
	for name, c := range map[string]struct {
		options func(size, color node) []obj
		labels  string
	}{
		"a value left out":  {func(size, color node) []obj { return []obj{axis(size, "S"), axis(color, "Red", "Blue")} }, "[S / Red S / Blue]"},
		"an axis left out":  {func(size, _ node) []obj { return []obj{axis(size, "S", "M")} }, "[S M]"},
		"an id left out":    {func(_, _ node) []obj { return []obj{{"name": "Size", "values": []string{"S", "M"}}} }, "[]"},
		"every value moved": {func(size, color node) []obj { return []obj{axis(size, "XS"), axis(color, "Red", "Blue")} }, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			a := target(t)
			p := a.newShirt()
			last := p.at("variants.3")
			o := a.place(buying(last, 1))
			done := a.put(route("products/%d/options", p), obj{"options": c.options(p.at("options.0"), p.at("options.1"))}).want(200)
			equal(t, "labels", done.at("product.variants").each("label"), c.labels)
			equal(t, "variants left and removed", len(done.at("product.variants").items())+len(done.at("changed.variants_removed").items()), 4)
			a.get(route("variants/%d/stock", last)).refused(404)
			a.act("cancel", o).want(200).is(obj{"line_items.0.sku": last.str("sku"), "line_items.0.variant_id": absent{}})
		})
	}
}

func TestContractANewAxisKeepsTheOldVariant(t *testing.T) {
	a := target(t)
	p := a.newProduct(3)
	done := a.put(route("products/%d/options", p), obj{
		"options": []obj{{"name": "Size", "values": []string{"S"}}}, "generate_variants": true, "price_minor": 0,
	}).want(200)
	done.is(obj{"changed.axes_added": []string{"Size"}, "product.variants.1.price.amount_minor": 0})
	done.at("product.variants.0").same(p.at("variants.0"))
}

func TestContractOptionRefusals(t *testing.T) {
	a := target(t)
	p := a.newShirt()
	size, color := p.at("options.0"), p.at("options.1")
	a.post("products", obj{"title": unique(), "price_minor": 1, "sku": strings.ToUpper(p.str("slug")) + "-L-RED"}).want(201)
	for status, bodies := range map[int][][]obj{
		400: {
			{{"name": " ", "values": []string{"S"}}}, {axis(size, " ")}, {axis(size, "S"), axis(size, "M")},
			{{"id": missingID, "name": "Fit", "values": []string{"Slim"}}}, {axis(size, obj{"id": missingID, "value": "S"})},
		},
		409: {
			{axis(size, "S"), {"name": "SIZE", "values": []string{"L"}}}, {axis(size, "S", "red"), axis(color, "Red")},
			{axis(size, "L"), axis(color, "Red")},
		},
	} {
		for _, options := range bodies {
			a.put(route("products/%d/options", p), obj{"options": options, "generate_variants": true}).refused(status)
		}
	}
	a.get(route("products/%d", p)).want(200).same(p)
}
