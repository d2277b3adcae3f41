package store

import (
	"fmt"
	"net/http"
	"testing"
)

// installAtDomain answers as an engine whose store has the domain shop.example.com.
func installAtDomain(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, code string) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"code":%q,"message":"refused"}}`, code)
	}
	credential := r.Header.Get("Authorization")
	switch {
	case credential == "":
		refuse(http.StatusUnauthorized, "unauthorized")
	case credential == "Bearer foreign-key":
		refuse(http.StatusForbidden, "forbidden")
	case r.URL.Path == settingsRoute.Path:
		fmt.Fprint(w, `{"data":{"currency":"USD"}}`)
	case credential == "Bearer static-token":
		refuse(http.StatusForbidden, "forbidden")
	default:
		fmt.Fprint(w, `{"data":{"superuser":{"id":0}}}`)
	}
}

func TestCheckOneStoreAtAStoresDomain(t *testing.T) {
	client := &Client{base: "https://shop.example.com", transport: inProcess{handler: http.HandlerFunc(installAtDomain)}}
	for token, wantCode := range map[string]string{
		"static-token": "",
		"own-key":      "",
		"foreign-key":  "forbidden",
	} {
		err := client.CheckOneStore(WithToken(t.Context(), token), token)
		if codeOf(err) != wantCode || (err == nil) != (wantCode == "") {
			t.Errorf("%s: got %v, want the code %q", token, err, wantCode)
		}
	}
}
