package caller

import "os"

// UnitVariable names the unit in the environment of an executor that omh has started.
const UnitVariable = "OMH_UNIT"

// InUnit reports whether omh runs below such an executor.
func InUnit() bool { return os.Getenv(UnitVariable) != "" }
