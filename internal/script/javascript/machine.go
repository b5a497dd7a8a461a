package javascript

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"alcove/internal/script/scriptapi"
)

const (
	// stackBytes is as much as a browser's worker can bear too.
	stackBytes = 256 << 10
	// asModule is a flag of qjs_eval.
	asModule = 1
)

// handle is the address of a value inside QuickJS, which its holder frees. An import gives 0 to throw.
type handle = uint32

// machine is one instance of QuickJS. Its methods panic with a fault when the instance is lost.
type machine struct {
	ctx     context.Context
	quickJS api.Module
	// idle has the functions that are not being called. One that is cannot be entered again.
	idle map[string][]api.Function
	// hooks are the runtime's functions that resolve a module, load one, and hear of a rejection.
	hooks []handle
	body  []byte // that of the last reply
}

type (
	fault      struct{ error }
	machineKey struct{}
)

func (f fault) Unwrap() error { return f.error }

func (e *engine) run(ctx context.Context, program scriptapi.Program) (status int, err error) {
	m := &machine{idle: map[string][]api.Function{}}
	m.ctx = context.WithValue(ctx, machineKey{}, m)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader)
	if m.quickJS, err = e.runtime.InstantiateModule(m.ctx, e.quickJS, config); err != nil {
		return 0, err
	}
	defer func() {
		_ = m.quickJS.Close(ctx) // it holds nothing but memory
		switch lost := recover().(type) {
		case nil:
		case fault:
			reason, _, _ := strings.Cut(lost.Error(), "\n")
			err = fmt.Errorf("QuickJS gave up: %s", reason)
		default:
			panic(lost)
		}
	}()
	m.call("qjs_init")
	m.call("qjs_set_memory_limit", uint32(program.MemoryMB)<<20)
	m.call("qjs_set_max_stack_size", stackBytes)
	for _, feature := range []string{"interrupt_handler", "promise_rejection_handler", "module_loader"} {
		m.call("qjs_set_"+feature, 1)
	}
	global := m.call("qjs_get_global")
	for name := range hostFunctions {
		m.call("qjs_set_prop_string", global, m.put([]byte("host_"+name)), m.call("qjs_new_host_function", m.put([]byte(name)), uint32(len(name)), 0))
	}
	request, _ := json.Marshal(program)             // strings always encode
	main, _ := embedded.ReadFile("runtime/main.js") // the build would have failed
	m.must(m.evaluate(main, "./main.js", asModule))
	ended := m.must(m.invoke(m.call("qjs_get_prop_string", global, m.put([]byte("main"))), m.newString(request)))
	return int(m.number(ended)), nil
}

func (m *machine) callWide(name string, args ...uint32) uint64 {
	var function api.Function
	if idle := m.idle[name]; len(idle) > 0 {
		function, m.idle[name] = idle[len(idle)-1], idle[:len(idle)-1]
	} else {
		function = m.quickJS.ExportedFunction(name)
	}
	stack := make([]uint64, len(args)+1)
	for i, arg := range args {
		stack[i] = uint64(arg)
	}
	if err := function.CallWithStack(m.ctx, stack); err != nil {
		panic(fault{err})
	}
	m.idle[name] = append(m.idle[name], function)
	return stack[0]
}

func (m *machine) call(name string, args ...uint32) uint32 { return uint32(m.callWide(name, args...)) }

// put copies bytes into the instance, with a zero after them.
func (m *machine) put(data []byte) (address uint32) {
	if address = m.call("wasm_malloc", uint32(len(data))+1); address == 0 {
		panic(fault{errors.New("out of memory")})
	}
	m.quickJS.Memory().Write(address, data)
	m.quickJS.Memory().WriteByte(address+uint32(len(data)), 0)
	return address
}

func (m *machine) read(address, length uint32) []byte {
	data, _ := m.quickJS.Memory().Read(address, length)
	return bytes.Clone(data)
}

func (m *machine) cString(address uint32) []byte { return m.read(address, m.call("strlen", address)) }

func (m *machine) word(address uint32) uint32 {
	value, _ := m.quickJS.Memory().ReadUint32Le(address)
	return value
}

func (m *machine) newFrom(constructor string, data []byte) handle {
	address := m.put(data)
	defer m.call("wasm_free", address)
	return m.call(constructor, address, uint32(len(data)))
}

func (m *machine) newString(text []byte) handle { return m.newFrom("qjs_new_string", text) }

func (m *machine) number(value handle) float64 {
	return math.Float64frombits(m.callWide("qjs_get_float64", value))
}

// text gives a value as a string, in UTF-8.
func (m *machine) text(value handle) []byte {
	length := m.put(make([]byte, 4))
	defer m.call("wasm_free", length)
	address := m.call("qjs_get_string_len", value, length)
	if address == 0 {
		panic(fault{errors.New("out of memory")})
	}
	defer m.call("qjs_free_cstring", address)
	return m.read(address, m.word(length))
}

// bytes gives the content of a Uint8Array.
func (m *machine) bytes(value handle) []byte {
	lengthAndFailure := m.put(make([]byte, 8))
	defer m.call("wasm_free", lengthAndFailure)
	address := m.call("qjs_get_bytes", value, lengthAndFailure, lengthAndFailure+4)
	return m.read(address, m.word(lengthAndFailure))
}

func (m *machine) evaluate(source []byte, name string, flags uint32) handle {
	code, file := m.put(source), m.put([]byte(name))
	defer m.call("wasm_free", code)
	defer m.call("wasm_free", file)
	return m.call("qjs_eval", code, uint32(len(source)), file, flags)
}

// invoke calls a function, and frees the arguments.
func (m *machine) invoke(function handle, args ...handle) handle {
	list := m.put(make([]byte, 4*len(args)))
	for i, arg := range args {
		m.quickJS.Memory().WriteUint32Le(list+4*uint32(i), arg)
	}
	result := m.call("qjs_call", function, function, uint32(len(args)), list)
	for _, arg := range args {
		m.call("qjs_free_value", arg)
	}
	m.call("wasm_free", list)
	return result
}

// orThrow gives 0 for an exception, which stays pending.
func (m *machine) orThrow(value handle) handle {
	if m.call("qjs_is_exception", value) == 0 {
		return value
	}
	m.call("qjs_free_value", value)
	return 0
}

func (m *machine) must(value handle) handle {
	if m.orThrow(value) == 0 {
		m.fail(m.call("qjs_get_exception"))
	}
	return value
}

func (m *machine) fail(thrown handle) { panic(fault{errors.New(string(m.text(thrown)))}) }
