package sandbox_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestContractDocNeedsNoCredential(t *testing.T) {
	r := target(t).as("").get("/doc")
	r.want(http.StatusOK)
	for _, part := range []string{`"openapi":"3.0.3"`, `"/api/admin/orders"`} {
		if !strings.Contains(r.text(), part) {
			t.Errorf("/doc lacks %s", part)
		}
	}
}
