package plans

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A field is one of a record, which is named as on the trail: "variant 1".
type field struct{ record, name string }

// A snapshot has every field of the catalogue, the offers, the groups, shipping, tax, the modules and the known orders, but for timestamps.
type snapshot map[field]string

// The property test moves the stock of the variants 1 to stocked.
const stocked = 2

func stockAt(variant, location int) field {
	return field{fmt.Sprint("variant ", variant), fmt.Sprint("stock at ", location)}
}

func (s *shop) snapshot(t *testing.T) snapshot {
	t.Helper()
	all := snapshot{}
	all.add(t, "product", s.Admin.Data(t, "/api/admin/products?limit=200"))
	all.add(t, "discount", s.Admin.Data(t, "/api/admin/discounts?limit=200"))
	all.add(t, "order", s.Admin.Data(t, "/api/admin/orders?limit=10&sort=id&order=asc"))
	for kind, path := range map[string]string{
		"collection": "/collections", "group": "/customer-groups", "price_list": "/price-lists", "review": "/x/reviews", "enquiry": "/x/contact/messages",
		"category": "/categories?flat=1", "tax_rate": "/tax-rates",
	} {
		all.add(t, kind, s.Admin.Data(t, "/api/admin"+path))
	}
	all[field{"collection " + curated, "products"}] = fmt.Sprint(s.Admin.Data(t, "/api/admin/collections/"+curated+"/products").Column("id"))
	for _, id := range []string{"1", "2"} {
		all[field{"product " + id, "pictures"}] = fmt.Sprint(s.Admin.Data(t, "/api/admin/products/"+id+"/media").Column("id"))
	}
	for _, entry := range s.Admin.Data(t, "/api/admin/shipping/zones").Items() {
		all.add(t, "shipping_zone", "["+entry.Get("zone")+"]")
		all.add(t, "shipping_rate", entry.Get("rates"))
	}
	for _, of := range []string{"product/1", "product/2", "category/1", "collection/" + curated} {
		all.addTranslation(t, of, s.Admin.Data(t, "/api/admin/x/translations/"+of))
	}
	all[field{"group 1", "emails"}] = string(s.Admin.Data(t, "/api/admin/customer-groups/1/members"))
	all[field{"price_list 1", "rows"}] = string(s.Admin.Data(t, "/api/admin/price-lists/1/prices"))
	for id := 1; id <= stocked; id++ {
		all[stockAt(id, 2)] = "0"
		for _, level := range s.Admin.Data(t, fmt.Sprintf("/api/admin/variants/%d/stock", id)).Items() {
			all[stockAt(id, decode[int](t, level.Get("location_id")))] = string(level.Get("on_hand"))
		}
	}
	return all
}

// nested names the lists whose entries are records of their own.
var nested = map[string]string{"variants": "variant", "fulfillments": "parcel", "returns": "return"}

func (all snapshot) add(t *testing.T, kind string, records kit.JSON) {
	t.Helper()
	for _, fields := range decode[[]map[string]json.RawMessage](t, records) {
		for name, value := range fields {
			at := field{kind + " " + string(fields["id"]), name}
			// A title is kept with its own record, and not where another repeats it.
			switch {
			case nested[name] != "":
				all.add(t, nested[name], kit.JSON(value))
			case name == "collections":
				all[at] = fmt.Sprint(kit.JSON(value).Column("id"))
			case name == "category":
				all[at] = string(kit.JSON(value).Get("id"))
			case name != "updated_at" && name != "product":
				all[at] = string(value)
			}
		}
	}
}

// addTranslation gives even a missing translation an id, so that a text which an undo leaves is a new field.
func (all snapshot) addTranslation(t *testing.T, of string, translations kit.JSON) {
	t.Helper()
	all[field{"translation " + of + "/es", "id"}] = of
	for _, translation := range translations.Items() {
		for name, text := range decode[map[string]string](t, translation.Get("fields")) {
			all[field{"translation " + of + "/es", name}] = text
		}
	}
}

// leftovers are what an undo leaves of a record that the agent created.
var leftovers = []string{`status="archived"`, `status="withdrawn"`, `active=false`}

// wantFields checks every field of want's records, and that any other record is a leftover.
func (all snapshot) wantFields(t *testing.T, want snapshot) {
	t.Helper()
	for f, value := range want {
		kit.Equal(t, fmt.Sprint(f), all[f], value)
	}
	for f, value := range all {
		_, isOld := want[field{f.record, "id"}]
		_, wasThere := want[f]
		switch {
		case isOld && !wasThere:
			t.Errorf("%v is new: %s", f, value)
		case !isOld && strings.HasPrefix(f.record, "shipping_rate "):
			t.Errorf("the new %v is not deleted", f)
		case !isOld && (f.name == "status" || f.name == "active") && !slices.Contains(leftovers, f.name+"="+value) && !all.isOfArchived(f.record):
			t.Errorf("the new %v is %s", f, value)
		case !isOld && f.name == "prices" && value != "0":
			t.Errorf("the new %s still has %s prices", f.record, value)
		}
	}
}

func (all snapshot) isOfArchived(variant string) bool {
	return all[field{"product " + all[field{variant, "product_id"}], "status"}] == `"archived"`
}
