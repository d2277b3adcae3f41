package registry

import "github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"

// The mappings of the grammar that are read here.
const (
	approvalForm       toolfile.Form = "approval"
	budgetForm         toolfile.Form = "budget"
	guardForm          toolfile.Form = "guard"
	includeForm        toolfile.Form = "include"
	limitForm          toolfile.Form = "limit"
	lookupForm         toolfile.Form = "lookup"
	measureFileForm    toolfile.Form = "measureFile"
	profileForm        toolfile.Form = "profile"
	profileTestForm    toolfile.Form = "profileTest"
	promptForm         toolfile.Form = "prompt"
	promptArgumentForm toolfile.Form = "promptArgument"
	replyForm          toolfile.Form = "reply"
	resourceForm       toolfile.Form = "resource"
	routeForm          toolfile.Form = "route"
	ruleForm           toolfile.Form = "rule"
	setupForm          toolfile.Form = "setup"
	stepForm           toolfile.Form = "step"
	testForm           toolfile.Form = "test"
	toolForm           toolfile.Form = "tool"
)
