package pairings

import (
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"io"

	"golang.org/x/crypto/chacha20poly1305"
)

func (s *Store) cipher() (cipher.AEAD, error) {
	key, err := s.Key()
	if err != nil {
		return nil, err
	}
	// Stored values are sealed under this very text, so it must not change.
	return chacha20poly1305.NewX(key.Derive("sealed in the ledger"))
}

// Seal encrypts a value under this device's key, so that it can be stored in devices.json.
func (s *Store) Seal(value any) ([]byte, error) {
	aead, err := s.cipher()
	if err != nil {
		return nil, err
	}
	plain, _ := json.Marshal(value)
	nonce := make([]byte, aead.NonceSize())
	_, _ = rand.Read(nonce) // documented never to fail
	return aead.Seal(nonce, nonce, plain, nil), nil
}

// Unseal decrypts what [Store.Seal] returned into value.
func (s *Store) Unseal(sealed []byte, value any) error {
	aead, err := s.cipher()
	if err != nil {
		return err
	}
	if len(sealed) < aead.NonceSize() {
		return io.ErrUnexpectedEOF
	}
	nonce, encrypted := sealed[:aead.NonceSize()], sealed[aead.NonceSize():]
	plain, err := aead.Open(nil, nonce, encrypted, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, value)
}
