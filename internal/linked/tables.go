package linked

import (
	"context"

	"alcove/internal/tabular"
	"alcove/internal/tabular/service"
	"alcove/internal/tabular/sheetservice"
	"alcove/internal/tabular/sqlservice"
)

// services know files by their content, so all projects can share them.
var services = map[string]*service.Service{tabular.SheetModule: sheetservice.New(), tabular.SQLModule: sqlservice.New()}

// CallTables implements tabular.Modules.
func (Modules) CallTables(ctx context.Context, module string, message []byte) ([]byte, error) {
	return services[module].Answer(ctx, message)
}
