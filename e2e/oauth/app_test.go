package oauth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	routes   = "/x/mcp/oauth/"
	callback = "http://127.0.0.1:7777/callback"
	formType = "Content-Type: application/x-www-form-urlencoded"
	// These are the pair of RFC 7636, appendix B.
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

var ping = kit.Request(1, "ping", "")

// An app is an OAuth client that sends exactly what a test says.
type app struct {
	*site
	id string
}

func (s *site) register(t *testing.T, metadata kit.JSON) kit.Response {
	t.Helper()
	return s.Do(t, http.MethodPost, routes+"register", metadata, "Content-Type: application/json")
}

func (s *site) appOf(t *testing.T, metadata kit.JSON) app {
	t.Helper()
	response := s.register(t, metadata)
	response.Want(t, http.StatusCreated)
	return app{s, response.Body.Get("client_id").Text()}
}

func (s *site) app(t *testing.T) app {
	t.Helper()
	return s.appOf(t, `{"client_name":"Test App","redirect_uris":["`+callback+`"]}`)
}

// changed applies changes: "name=value" sets, "+name=value" repeats, and "name" removes.
func changed(values url.Values, changes []string) string {
	for _, change := range changes {
		switch name, value, sets := strings.Cut(change, "="); {
		case !sets:
			values.Del(name)
		case name[0] == '+':
			values.Add(name[1:], value)
		default:
			values.Set(name, value)
		}
	}
	return values.Encode()
}

func (a app) query(changes ...string) string {
	return changed(url.Values{
		"client_id": {a.id}, "redirect_uri": {callback}, "response_type": {"code"}, "state": {"a b&c"},
		"code_challenge": {challenge}, "code_challenge_method": {"S256"}, "resource": {a.URL + "/mcp"},
	}, changes)
}

// answer is what the consent page sends for a person.
func (s *site) answer(t *testing.T, person, query string, body kit.JSON) kit.Response {
	t.Helper()
	return s.As(person).Do(t, http.MethodPost, routes+"consent?"+query, body)
}

// allow returns where the page would go.
func (s *site) allow(t *testing.T, person, query, profile string) *url.URL {
	t.Helper()
	return redirectOf(t, s.answer(t, person, query, kit.JSON(`{"allow":true,"profile":"`+profile+`"}`)))
}

func redirectOf(t *testing.T, answer kit.Response) *url.URL {
	t.Helper()
	answer.Want(t, http.StatusOK)
	back, err := url.Parse(answer.Body.Get("data.redirect").Text())
	kit.Check(t, err)
	return back
}

func (a app) code(t *testing.T, changes ...string) string {
	t.Helper()
	return a.allow(t, a.owner, a.query(changes...), "manager").Query().Get("code")
}

func (a app) exchangeForm(code string, changes ...string) kit.JSON {
	return kit.JSON(changed(url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "client_id": {a.id}, "code_verifier": {verifier}, "redirect_uri": {callback},
	}, changes))
}

func (a app) exchange(t *testing.T, code string, changes ...string) kit.Response {
	t.Helper()
	return a.Do(t, http.MethodPost, routes+"token", a.exchangeForm(code, changes...), formType)
}

func (a app) refreshForm(token string, changes ...string) kit.JSON {
	return kit.JSON(changed(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}, "client_id": {a.id}}, changes))
}

func (a app) refresh(t *testing.T, token string, changes ...string) kit.Response {
	t.Helper()
	return a.Do(t, http.MethodPost, routes+"token", a.refreshForm(token, changes...), formType)
}

func (a app) revoke(t *testing.T, token string, changes ...string) kit.Response {
	t.Helper()
	return a.Do(t, http.MethodPost, routes+"revoke", kit.JSON(changed(url.Values{"token": {token}, "client_id": {a.id}}, changes)), formType)
}

// A pair's client has the access token.
type pair struct {
	kit.Client
	refresh string
}

func (s *site) pairOf(t *testing.T, response kit.Response) pair {
	t.Helper()
	if response.Status != http.StatusOK {
		t.Fatalf("no tokens: HTTP %d %s", response.Status, response.Body)
	}
	return pair{s.As(response.Body.Get("access_token").Text()), response.Body.Get("refresh_token").Text()}
}

func (a app) connect(t *testing.T, person, profile string) pair {
	t.Helper()
	return a.pairOf(t, a.exchange(t, a.allow(t, person, a.query(), profile).Query().Get("code")))
}

func (p pair) wantAlive(t *testing.T) {
	t.Helper()
	p.Call(t, "get_order", `{"id":6}`).OK(t).Want(t, `{"number":"GC-000006"}`)
}

func (a app) wantEnded(t *testing.T, p pair) {
	t.Helper()
	wantFault(t, a.refresh(t, p.refresh), "invalid_grant")
	response := p.Post(t, ping)
	response.Want(t, http.StatusUnauthorized)
	kit.Contains(t, response.Header.Get("WWW-Authenticate"), `error="invalid_token"`, "resource_metadata=")
}

func wantFault(t *testing.T, response kit.Response, code string) {
	t.Helper()
	response.Want(t, http.StatusBadRequest, `"error":"`+code+`"`)
}

// authorize opens the page's address, and follows no redirect.
func (s *site) authorize(t *testing.T, query string) kit.Response {
	t.Helper()
	response, err := http.DefaultTransport.RoundTrip(s.NewRequest(t, http.MethodGet, routes+"authorize?"+query, ""))
	kit.Check(t, err)
	return kit.ReadResponse(t, response)
}

// together sends the requests at once, and returns the answers in their order.
func together(t *testing.T, n int, request func(i int) *http.Request) (responses []kit.Response) {
	t.Helper()
	type outcome struct {
		response *http.Response
		err      error
	}
	outcomes := make([]chan outcome, n)
	for i := range outcomes {
		outcomes[i] = make(chan outcome, 1)
		go func(r *http.Request) {
			response, err := http.DefaultClient.Do(r) //nolint:bodyclose // ReadResponse closes it
			outcomes[i] <- outcome{response, err}
		}(request(i))
	}
	for _, pending := range outcomes {
		o := kit.Await(t, "an answer", pending)
		kit.Check(t, o.err)
		responses = append(responses, kit.ReadResponse(t, o.response))
	}
	return responses
}
