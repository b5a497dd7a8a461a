package javascript

import (
	"context"
	"path"
	"time"
	"unicode/utf8"

	"github.com/tetratelabs/wazero"

	"alcove/internal/module"
)

// The places in machine.hooks.
const (
	resolveHook = iota
	loadHook
	rejectionHook
)

// hostFunctions are the Host of runtime/host.js, which says what each does. Their arguments are only lent.
var hostFunctions = map[string]func(m *machine, args []handle) handle{
	"ask": func(m *machine, args []handle) handle {
		question := module.Message{m.text(args[0])}
		if len(args) > 1 {
			question = append(question, m.bytes(args[1]))
		}
		return m.newString(m.ask(question))
	},
	"body": func(m *machine, _ []handle) handle { return m.newFrom("qjs_new_uint8_array", m.body) },
	"print": func(m *machine, args []handle) handle {
		m.ask(module.Message{[]byte(`{"op":"print","data":"AA=="}`), m.text(args[0])})
		return m.call("qjs_get_undefined")
	},
	"encode": func(m *machine, args []handle) handle { return m.newFrom("qjs_new_uint8_array", m.text(args[0])) },
	"decode": func(m *machine, args []handle) handle {
		raw := m.bytes(args[0])
		if !utf8.Valid(raw) {
			raw = []byte(string([]rune(string(raw))))
		}
		return m.newString(raw)
	},
	"evaluate": func(m *machine, args []handle) handle {
		return m.evaluate(m.text(args[0]), string(m.text(args[1])), uint32(m.number(args[2])))
	},
	"runJobs": func(m *machine, _ []handle) handle {
		for m.call("qjs_is_job_pending") != 0 {
			if int32(m.call("qjs_execute_pending_job")) < 0 {
				return m.call("qjs_throw", m.call("qjs_get_exception"))
			}
		}
		return m.call("qjs_get_undefined")
	},
	"sleep": func(m *machine, args []handle) handle {
		select {
		case <-time.After(time.Duration(m.number(args[0]) * float64(time.Millisecond))):
		case <-m.ctx.Done():
		}
		return m.call("qjs_get_undefined")
	},
	"hook": func(m *machine, args []handle) handle {
		for _, function := range args {
			m.hooks = append(m.hooks, m.call("qjs_dup_value", function))
		}
		return m.call("qjs_get_undefined")
	},
}

// ask gives the JSON of the core's reply, and keeps its body.
func (m *machine) ask(question module.Message) []byte {
	reply, err := module.CallBack(m.ctx, question)
	if err != nil {
		panic(fault{err})
	}
	if m.body = nil; len(reply) > 1 {
		m.body = reply[1]
	}
	return reply[0]
}

// machineOf ends a script that has been stopped, at its next word with the host.
func machineOf(ctx context.Context) *machine {
	if err := ctx.Err(); err != nil {
		panic(fault{err})
	}
	m, _ := ctx.Value(machineKey{}).(*machine)
	return m
}

func addImports(ctx context.Context, runtime wazero.Runtime) error {
	imports := runtime.NewHostModuleBuilder("env")
	for name, function := range map[string]any{
		"host_call":                hostCall,
		"host_module_normalize":    resolveModule,
		"host_module_load":         loadModule,
		"host_promise_rejection":   noteRejection,
		"host_get_timezone_offset": zoneOffset,
		"host_interrupt": func(ctx context.Context) uint32 {
			machineOf(ctx)
			return 0
		},
	} {
		imports.NewFunctionBuilder().WithFunc(function).Export(name)
	}
	_, err := imports.Instantiate(ctx)
	return err
}

func hostCall(ctx context.Context, name, nameLength, _, count, list uint32) handle {
	m := machineOf(ctx)
	args := make([]handle, count)
	for i := range args {
		args[i] = m.word(list + 4*uint32(i))
	}
	return m.orThrow(hostFunctions[string(m.read(name, nameLength))](m, args))
}

// resolveModule and loadModule give the runtime's own files, until that has set its hooks.
func resolveModule(ctx context.Context, importer, specifier uint32) (name uint32) {
	m := machineOf(ctx)
	if m.hooks == nil {
		return m.put(m.cString(specifier))
	}
	name, _ = m.textOfHook(resolveHook, m.newString(m.cString(importer)), m.newString(m.cString(specifier)))
	return name
}

func loadModule(ctx context.Context, name, lengthAt uint32) (source uint32) {
	m := machineOf(ctx)
	var length uint32
	if m.hooks != nil {
		source, length = m.textOfHook(loadHook, m.newString(m.cString(name)))
	} else if own, err := embedded.ReadFile(path.Join("runtime", string(m.cString(name)))); err == nil {
		source, length = m.put(own), uint32(len(own))
	}
	m.quickJS.Memory().WriteUint32Le(lengthAt, length)
	return source
}

func (m *machine) textOfHook(hook int, args ...handle) (address, length uint32) {
	value := m.orThrow(m.invoke(m.hooks[hook], args...))
	if value == 0 {
		return 0, 0
	}
	defer m.call("qjs_free_value", value)
	text := m.text(value)
	return m.put(text), uint32(len(text))
}

func noteRejection(ctx context.Context, promise, reason, handled uint32) {
	m := machineOf(ctx)
	if m.hooks == nil {
		m.fail(reason)
	}
	flag := map[bool]string{true: "qjs_get_true", false: "qjs_get_false"}[handled != 0]
	m.call("qjs_free_value", m.invoke(m.hooks[rejectionHook], promise, reason, m.call(flag)))
}

func zoneOffset(high int32, low uint32) int32 {
	_, seconds := time.Unix(int64(high)<<32|int64(low), 0).Zone()
	return int32(seconds)
}
