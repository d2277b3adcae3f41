package oauth

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// A consent is what a person agreed to. It is stored with the code.
type consent struct {
	Grant     auth.Key `json:"grant"`
	Redirect  string   `json:"redirect_uri"`
	Challenge string   `json:"code_challenge"`
}

// A question is what the consent page shows.
type question struct {
	// Client is the app's own claim. ClientHost vouches for it, if any does.
	Client     string `json:"client,omitempty"`
	ClientHost string `json:"client_host,omitempty"`
	ReturnsTo  string `json:"returns_to,omitempty"`
	// Local says that the code goes to a program on the person's own device.
	Local    bool    `json:"local"`
	ReadOnly bool    `json:"read_only"`
	Person   string  `json:"person,omitempty"`
	Profiles []Offer `json:"profiles"`
	// Account is the person's email, and Shop the store's name. Either is "" if the store does not say.
	Account string `json:"account,omitempty"`
	Shop    string `json:"shop,omitempty"`
	// Fault says what is wrong with the request, and Redirect is where the person can take that.
	Fault    string `json:"fault,omitempty"`
	Redirect string `json:"redirect,omitempty"`
}

// person returns who has signed in on the page. The page sends a bearer token and
// no cookie, so no other site can speak for them.
func (s *Server) person(r *http.Request) (auth.Caller, error) {
	person := s.Auth.Authenticate(r.Context(), auth.Credential{Token: httpjson.Bearer(r), Right: store.RightDispatch, Person: true, Transport: "oauth"}, true)
	return person, person.Unverified
}

// showConsent says, before the sign-in, as much as it can without fetching anything.
func (s *Server) showConsent(w http.ResponseWriter, r *http.Request) error {
	shown := question{Profiles: []Offer{}}
	signedIn := httpjson.Bearer(r) != ""
	if signedIn {
		person, err := s.person(r)
		if err != nil {
			return err
		}
		ctx := auth.With(r.Context(), person)
		shown.Person, shown.Profiles = person.ID, s.Profiles(ctx, person)
		// The page does without these two.
		shown.Account, _ = s.Store.Email(ctx)
		shown.Shop, _ = s.Store.ShopName(ctx)
	}
	asked, err := s.readRequest(r.Context(), r.URL.RawQuery, signedIn)
	if err != nil {
		return httpjson.Invalid(err)
	}
	shown.ClientHost = hostOf(r.URL.Query().Get("client_id"))
	if asked == nil {
		return httpjson.Data(w, shown)
	}
	back := parseRedirect(asked.redirect)
	shown.Client, shown.ReturnsTo, shown.ReadOnly = asked.Name, back.Host, asksOnlyToRead(asked.query)
	shown.Local = isLoopback(back) || asked.redirect == cursorRedirect
	if f := s.check(asked); f != nil {
		shown.Fault, shown.Redirect = f.Description, s.answer(asked, f.parameters())
	}
	return httpjson.Data(w, shown)
}

// takeConsent answers with where to go. The page leaves by script, since a
// content security policy would stop a redirect that follows a form.
func (s *Server) takeConsent(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Allow   bool   `json:"allow"`
		Profile string `json:"profile"`
	}
	person, err := s.person(r)
	if err == nil {
		err = httpjson.Read(w, r, &body)
	}
	if err != nil {
		return err
	}
	asked, err := s.readRequest(r.Context(), r.URL.RawQuery, true)
	if err != nil {
		return httpjson.Invalid(err)
	}
	f := s.check(asked)
	if f == nil && !body.Allow {
		f = &fault{"access_denied", "the person said no"}
	}
	if f != nil {
		return httpjson.Data(w, map[string]string{"redirect": s.answer(asked, f.parameters())})
	}
	offers := s.Profiles(auth.With(r.Context(), person), person)
	at := slices.IndexFunc(offers, func(o Offer) bool { return o.Name == body.Profile })
	if at < 0 {
		return httpjson.Invalid(errors.New("choose one of the profiles that are offered"))
	}
	s.Auth.NoteName(r.Context(), person)
	code := person.SealFor(auth.NewToken(auth.Code, s.Issuer))
	code.Consent = string(jsonvalue.MustEncode(consent{Redirect: asked.redirect, Challenge: asked.query.Get("code_challenge"), Grant: auth.Key{
		Name: grantName(asked.Name), Profile: body.Profile, ReadOnly: asksOnlyToRead(asked.query) || !offers[at].Writes,
		CreatedBy: person.ID, ClientID: asked.clientID, ClientName: asked.Name,
	}}))
	if err := s.Keyring.AddCode(r.Context(), code); err != nil {
		return s.TrailDown(err)
	}
	return httpjson.Data(w, map[string]string{"redirect": s.answer(asked, url.Values{"code": {code.Secret}})})
}

var notPlain = regexp.MustCompile(`[^a-z0-9]+`)

// grantName is such as grant:claude-k3x7q2.
func grantName(client string) string {
	name := notPlain.ReplaceAllString(strings.ToLower(client), "-")
	if name = strings.Trim(name[:min(len(name), 24)], "-"); name == "" {
		name = "app"
	}
	return auth.GrantPrefix + name + "-" + strings.ToLower(rand.Text()[:6])
}
