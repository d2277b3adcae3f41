package plan

import (
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// An Obstacle says why an effect was not made, or a change not taken back.
type Obstacle struct {
	Kind ObstacleKind
	// Fields, Row and Text are set as the Kind says.
	Fields []string
	Row    int64
	Text   string
}

// An ObstacleKind is the code of an Obstacle.
type ObstacleKind int

// The kinds.
const (
	// ChangedSince has the Fields that somebody else has changed.
	ChangedSince ObstacleKind = iota + 1
	// LaterChange has the Row of one that does not say what it replaced.
	LaterChange
	// LaterList has the Row that has set a list of the record in Text.
	LaterList
	// Unreadable and Rejected have the store's Text.
	Unreadable
	Rejected
	// InDoubt says that the change's own outcome is not known, and UndoInDoubt has the Row of an undo whose outcome is not.
	InDoubt
	UndoInDoubt
	// Blocked says that another write has its record. It has the Row, if that write's outcome is not known.
	Blocked
	// NoInverse may have a Text on what stays.
	NoInverse
	UnknownEffect
	// These say why there is no before-image. That of Private would have held a sensitive argument.
	Expired
	Private
	Unread
	LostReply
	// DeclaredConflict has the Text of one of the inverse's own.
	DeclaredConflict
	// RowRefused has the Text of what a batch's tool now says to one of its rows.
	RowRefused
)

// String words the obstacle for an agent, and for the command line. o may be nil.
func (o *Obstacle) String() string {
	if o == nil {
		return ""
	}
	switch o.Kind {
	case ChangedSince:
		return "its " + o.ChangedFields() + " been changed since"
	case LaterChange:
		return fmt.Sprintf("row %d has changed its record since, and has no before-image that says how", o.Row)
	case LaterList:
		return fmt.Sprintf("this would change a list of %s, which row %d has set since", o.Text, o.Row)
	case Unreadable:
		return "its record cannot be read: " + o.Text
	case InDoubt:
		return "its own outcome is not known yet; try again once its row is settled"
	case UndoInDoubt:
		return fmt.Sprintf("its undo may or may not have been made; try again once row %d is settled", o.Row)
	case Blocked:
		if o.Row != 0 {
			return fmt.Sprintf("row %d, which holds its record, has no known outcome yet; try again in two minutes", o.Row)
		}
		return "another write to its record has not finished; try again in two minutes"
	case NoInverse:
		return strings.TrimSpace("it has no inverse. " + o.Text)
	case UnknownEffect:
		return "its effect is not known, so it has no inverse"
	case Expired:
		return "its before-image is no longer kept"
	case Unread:
		return "its record could not be read first, so what it replaced is not known"
	case LostReply:
		return "the store's reply was lost, and its inverse needs that"
	case Private:
		return "it had sensitive arguments, so no before-image was kept"
	default:
		return o.Text
	}
}

// ChangedFields lists the Fields with their verb, as in "price and title have".
func (o *Obstacle) ChangedFields() string {
	var words []string
	for _, field := range o.Fields {
		words = append(words, strings.ReplaceAll(strings.TrimSuffix(field, "_minor"), "_", " "))
	}
	if len(words) > 1 {
		return sentence.List(words) + " have"
	}
	return sentence.List(words) + " has"
}
