package sandbox_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
)

// module is target for a test of a module, which an outside store may lack.
func module(t *testing.T, name string) api {
	a := target(t)
	if !strings.Contains(a.get("settings").want(200).at("modules").text(), `"`+name+`"`) {
		a.lacks("module " + name)
	}
	return a
}

// first returns the first of a list of records that only the storefront can make.
func (a api) first(path string) node {
	rows := a.get(path).want(200).items()
	if len(rows) == 0 {
		a.lacks("record in " + path)
	}
	return rows[0]
}

func TestContractReviews(t *testing.T) {
	a := module(t, "reviews")
	a.get("x/reviews?status=lost").refused(400)
	a.get("x/reviews?q=" + unique()).is(obj{"meta.total": 0})
	a.get(fmt.Sprint("x/reviews?product_id=", missingID)).is(obj{"meta.total": 0})
	r := a.first("x/reviews?status=pending")
	r.has("product_id product name rating body verified created_at")
	path := route("x/reviews/%d", r)
	a.patch(path, obj{"status": "lost"}).refused(400)
	a.patch(fmt.Sprint("x/reviews/", missingID), obj{"status": "approved"}).refused(404)
	a.patch(path, obj{"status": "rejected", "reply": "Sorry"}).want(200)
	a.listedIn("x/reviews?status=rejected&q="+url.QueryEscape(strings.ToUpper(r.str("name"))), r).is(obj{"reply": "Sorry"})
	a.patch(path, obj{"reply": ""}).want(200).is(obj{"status": "rejected", "reply": absent{}})
}

func TestContractContact(t *testing.T) {
	a := module(t, "contact")
	const inbox = "x/contact/messages"
	a.get(inbox + "?q=" + unique()).is(obj{"meta.total": 0})
	a.get(fmt.Sprint(inbox, "/", missingID)).refused(404)
	m := a.first(inbox + "?status=new&kind=message")
	path := route(inbox+"/%d", m)
	for _, bad := range []obj{{}, {"body": strings.Repeat("é", 2501)}, {"body": "Hello", "subject": strings.Repeat("x", 201)}} {
		a.post(path+"/reply", bad).refused(400)
	}
	for range 2 {
		a.post(path+"/reply", obj{"body": "Hello"}).want(201).is(obj{"status": "replied"})
	}
	a.get(path).want(200).is(obj{"replies.1.body": "Hello", "replies.1.subject": "Re: " + m.str("subject")})
	a.patch(path, obj{"status": "lost"}).refused(400)
	a.patch(path, obj{"status": "archived", "notes": "Done"}).want(200)
	a.listedIn(inbox+"?status=archived&q="+url.QueryEscape(m.str("email")), m).is(obj{"notes": "Done", "replies": absent{}})
	a.signIn("manager").patch(path, obj{"status": "new"}).refused(403).mentions("contact.write")
}

func TestContractCartRecovery(t *testing.T) {
	a := module(t, "cart-recovery")
	const carts = "x/cart-recovery/abandonments"
	cart := a.first(carts + "?reachable=true&status=abandoned,scheduled&sort=value")
	cart.has("cart_id kind email item_count messages_sent steps_sent steps_total clicks last_active_at")
	day := cart.time("abandoned_at").UTC().Format(time.DateOnly)
	a.listedIn(carts+"?from="+day+"&to="+day, cart)
	a.get(fmt.Sprint(carts, "?reachable=true&status=abandoned&min_value_minor=", cart.minor("subtotal")+1)).is(obj{"meta.total": 0})

	path := route(carts+"/%d", cart)
	a.post(path+"/send", nil).refused(400)
	a.post(path+"/send", obj{}).want(200).is(obj{
		"sent_to": cart.str("email"), "abandonment.status": "contacted", "abandonment.messages_sent": cart.num("messages_sent") + 1,
	})
	for _, bad := range []obj{{}, {"reason": "bored"}, {"reason": "other"}, {"reason": "other", "note": strings.Repeat("x", 1001)}} {
		a.post(path+"/suppress", bad).refused(400)
	}
	stopped := a.post(path+"/suppress", obj{"reason": "requested_no_contact"}).want(200)
	stopped.is(obj{"status": "suppressed", "suppression.reason": "requested_no_contact"})
	a.post(path+"/suppress", obj{"reason": "fraud_or_test"}).want(200).same(stopped)
	a.post(path+"/send", obj{}).want(409)
	a.post(route(carts+"/%d/send", a.first(carts+"?reachable=false")), obj{}).want(409)
}
