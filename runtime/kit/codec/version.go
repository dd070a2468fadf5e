package codec

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// ErrNewer marks a record that this release cannot know how to read.
var ErrNewer = errors.New("it was written by a newer omh")

// DecodeStored is Decode for a file that omh wrote. A release may add an optional key and keep the
// format's name. So a key that is unknown, and is no slip for a known one, gives ErrNewer too.
func DecodeStored(data []byte, r Record) error {
	err := Decode(data, r)
	if problems, ok := errors.AsType[Problems](err); ok && problems[0].newKey {
		return fmt.Errorf("%w (%s); upgrade omh to open it", ErrNewer, problems.Error())
	}
	return err
}

// newerVersion explains a failure to decode when the document's schema version is ahead of ours.
func newerVersion(data []byte, r Record) error {
	var theirs struct {
		Version any `json:"schema_version"`
	}
	ours := currentVersion(r)
	if !ours.IsValid() || json.Unmarshal(data, &theirs) != nil {
		return nil
	}
	ourFamily, ourNumber := splitVersion(ours.Interface())
	theirFamily, theirNumber := splitVersion(theirs.Version)
	if theirFamily != ourFamily || theirNumber <= ourNumber {
		return nil
	}
	return fmt.Errorf("%w (format %v; this one reads %v); upgrade omh to open it", ErrNewer, theirs.Version, ours)
}

const versionKey = "schema_version"

// currentVersion returns the version that r's type is written with, or the zero Value if it has none.
func currentVersion(r Record) reflect.Value {
	blank := reflect.New(reflect.TypeOf(r).Elem())
	blank.Interface().(Record).Check(&Context{mode: stamping})
	return Lookup(blank, versionKey)
}

// splitVersion takes "goal_ledger/v2" or a bare number apart.
func splitVersion(version any) (family string, number int) {
	family, digits, named := strings.Cut(fmt.Sprint(version), "/v")
	if !named {
		family, digits = "", family
	}
	number, _ = strconv.Atoi(digits)
	return family, number
}
