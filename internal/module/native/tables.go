package native

import (
	"context"

	"alcove/internal/sheet/service"
	"alcove/internal/sheet/service/sheetservice"
	"alcove/internal/sheet/service/sqlservice"
	"alcove/internal/sheet/sheetapi"
)

// services know files by their content, so all projects can share them.
var services = map[string]*service.Service{sheetapi.SheetModule: sheetservice.New(), sheetapi.SQLModule: sqlservice.New()}

// CallTables implements sheetapi.Modules.
func (Modules) CallTables(ctx context.Context, module string, message []byte) ([]byte, error) {
	return services[module].Answer(ctx, message)
}
