package auth

import (
	"os"
	"os/user"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// ShellUser names the person who runs this process, with no rights yet.
func ShellUser() service.Caller {
	// A container's user often has a number but no name.
	name := strconv.Itoa(os.Getuid())
	if u, err := user.Current(); err == nil {
		name = u.Username
	}
	return service.Caller{ID: "cli:" + name, Kind: service.KindCLI}
}
