package service

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// pathBelow returns what a URL lacks to be that of embeddings: a version or an Azure deployment, the last word, or nothing.
func pathBelow(address, model string) string {
	isVersion := func(segment string) bool {
		return len(segment) > 1 && segment[0] == 'v' && '0' <= segment[1] && segment[1] <= '9'
	}
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	last, azure := segments[len(segments)-1], "openai/"
	if last == "openai" {
		azure = ""
	}
	switch {
	case last == "embeddings":
		return ""
	case slices.ContainsFunc(segments, isVersion), slices.Contains(segments, "deployments"):
		return "embeddings"
	case !isAzure(address) || last != "" && last != "openai":
		return "v1/embeddings"
	case u.Query().Has("api-version"): // the dated interface, where the model's name is that of its deployment
		return azure + "deployments/" + url.PathEscape(model) + "/embeddings"
	default:
		return azure + "v1/embeddings"
	}
}

// isAzure knows Azure by its hosts, or behind a gateway by its paths or its version parameter.
func isAzure(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Query().Has("api-version") || strings.Contains(u.Path, "/openai/deployments/") ||
		slices.ContainsFunc([]string{".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"},
			func(domain string) bool { return strings.HasSuffix(u.Hostname(), domain) }))
}

// authorizeAzure sends a key in Azure's own header. Only an Entra ID token, which is a JWT, goes as a bearer token.
func authorizeAzure(header http.Header, key string) {
	if strings.HasPrefix(key, "eyJ") && strings.Count(key, ".") == 2 {
		header.Set("Authorization", "Bearer "+key)
	} else {
		header.Set("Api-Key", key)
	}
}

// roles are the field, and its values, by which a model is told what a text is.
type roles struct{ field, query, document string }

// roles goes by the names that the makers' own services give their models.
func (c *Client) roles() roles {
	switch name := c.config.Model; {
	case !c.config.Roles:
	case strings.HasPrefix(name, "voyage-"):
		return roles{"input_type", "query", "document"}
	case strings.HasPrefix(name, "jina-code-embeddings-"):
		return roles{"task", "nl2code.query", "nl2code.passage"}
	case strings.HasPrefix(name, "jina-embeddings-v") && !strings.HasPrefix(name, "jina-embeddings-v2"):
		return roles{"task", "retrieval.query", "retrieval.passage"}
	}
	return roles{}
}
