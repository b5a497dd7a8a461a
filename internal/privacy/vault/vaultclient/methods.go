package vaultclient

import (
	"context"

	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/vault/vaultapi"
)

// The parameters and results of the methods.
type (
	SecretName struct {
		Name string `json:"name"`
	}
	NewSecret struct {
		Name    string `json:"name"`
		Value   string `json:"value"`
		Host    string `json:"host,omitempty"`
		Replace bool   `json:"replace,omitempty"`
	}
	SecretValue struct {
		Value string `json:"value"`
	}
	VaultFile struct {
		Name string `json:"name"`
		Text string `json:"text"`
	}
	VaultImport struct {
		Text     string `json:"text"`
		Password string `json:"password"`
	}
)

// Methods gives the protocol's methods that neither return the state nor touch the chosen server's key.
func (c *Client) Methods() rpc.Methods {
	return rpc.Methods{
		"vault.list": rpc.InOrder(func(ctx context.Context, _ struct{}) ([]Item, error) { return c.List(ctx) }),
		"vault.add": rpc.InOrder(func(ctx context.Context, p NewSecret) ([]Item, error) {
			return c.Add(ctx, p.Name, p.Value, p.Host, p.Replace)
		}),
		"vault.reveal": rpc.InOrder(func(ctx context.Context, p SecretName) (SecretValue, error) {
			value, err := c.Reveal(ctx, p.Name)
			return SecretValue{value}, err
		}),
		"vault.delete": rpc.InOrder(func(ctx context.Context, p SecretName) ([]Item, error) { return c.Delete(ctx, p.Name) }),
		"vault.export": rpc.InOrder(func(ctx context.Context, _ struct{}) (VaultFile, error) {
			name, text, err := c.Export(ctx)
			return VaultFile{name, text}, err
		}),
		"vault.import": rpc.Concurrent(func(ctx context.Context, p VaultImport) (vaultapi.Imported, error) {
			return c.Import(ctx, p.Text, p.Password)
		}),
	}
}
