package module

import "slices"

// Error is a failure that has come from a module. errors.Is still finds the sentinel errors that it wrapped there.
type Error struct {
	Message string `json:"message"`
	// Causes are the texts of the innermost errors. A sentinel is known by its text, so none has to be registered.
	Causes []string `json:"causes,omitempty"`
	// Unavailable says that the call was not at fault: the module could not be loaded, or another caller stopped it.
	Unavailable bool `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Is serves errors.Is.
func (e *Error) Is(target error) bool { return slices.Contains(e.Causes, target.Error()) }

// Temporary says that the same call may succeed later.
func (e *Error) Temporary() bool { return e.Unavailable }

func failure(err error) Message {
	message, _ := encode(&struct { // strings always encode
		Error Error `json:"error"`
	}{Error{Message: err.Error(), Causes: causes(err)}})
	return message
}

func causes(err error) (texts []string) {
	switch err := err.(type) { //nolint:errorlint // This is the walk that errors.Is makes.
	case nil:
	case *Error:
		return err.Causes
	case interface{ Unwrap() error }:
		return causes(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, one := range err.Unwrap() {
			texts = append(texts, causes(one)...)
		}
	default:
		return []string{err.Error()}
	}
	return texts
}
