// Prints the oracle of a C# repository, from Roslyn. The format is described in ../truth/truth.go.
// It needs Microsoft.CodeAnalysis.dll and Microsoft.CodeAnalysis.CSharp.dll, which the .NET SDK holds.
//
//	dotnet CSharp.dll ROOT SYMBOL,SYMBOL... FOLDER...
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

Directory.SetCurrentDirectory(args[0]);
var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: args[1].Split(','));
var files = args[2..].SelectMany(folder => Directory.GetFiles(folder, "*.cs", SearchOption.AllDirectories)).Order().ToList();
var trees = files.Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, file)).ToList();
var library = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location), "*.dll").Select(file => MetadataReference.CreateFromFile(file));
var compilation = CSharpCompilation.Create("oracle", trees, library, new(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
var definitions = new Dictionary<ISymbol, Definition>(SymbolEqualityComparer.Default);
var unresolved = new List<object>();

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var trivia in tree.GetRoot().DescendantTrivia().Where(t => t.IsKind(SyntaxKind.DisabledTextTrivia)))
    {
        var span = trivia.GetLocation().GetLineSpan();
        for (var line = span.StartLinePosition.Line; line < span.EndLinePosition.Line; line++)
            unresolved.Add(new { at = $"{tree.FilePath}:{line + 1}" });
    }
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is MethodDeclarationSyntax) DefinitionOf(model.GetDeclaredSymbol(node));
        if (node is ConstructorInitializerSyntax or ImplicitObjectCreationExpressionSyntax && model.GetSymbolInfo(node).Symbol is { } constructor)
            DefinitionOf(constructor.ContainingType).mentions.Add(Place(node.GetLocation()));
        if (node is not SimpleNameSyntax name) continue;
        SyntaxNode whole = name;
        if (name.Parent is MemberBindingExpressionSyntax || (name.Parent as MemberAccessExpressionSyntax)?.Name == name || (name.Parent as QualifiedNameSyntax)?.Right == name)
            whole = name.Parent;
        var symbol = model.GetSymbolInfo(name).Symbol;
        var at = Place(name.GetLocation());
        if (symbol is IMethodSymbol { MethodKind: MethodKind.Constructor }) symbol = symbol.ContainingType;
        if (symbol is null or IErrorTypeSymbol) unresolved.Add(new { at, name = name.Identifier.ValueText });
        else if (symbol is IMethodSymbol or INamedTypeSymbol)
            (whole.Parent is InvocationExpressionSyntax or ObjectCreationExpressionSyntax ? DefinitionOf(symbol).calls : DefinitionOf(symbol).mentions).Add(at);
    }
}
Console.WriteLine(JsonSerializer.Serialize(new { compiler = "Roslyn", files, definitions = definitions.Values, unresolved }));

static string Place(Location location) => $"{location.SourceTree.FilePath}:{location.GetLineSpan().StartLinePosition.Line + 1}";

Definition DefinitionOf(ISymbol symbol)
{
    symbol = ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol).OriginalDefinition;
    if (definitions.TryGetValue(symbol, out var known)) return known;
    var source = symbol.IsImplicitlyDeclared ? null : symbol.Locations.FirstOrDefault(location => location.IsInSource);
    var owner = symbol is IMethodSymbol { MethodKind: not MethodKind.LocalFunction } ? symbol.ContainingType?.Name : null;
    var d = definitions[symbol] = new(definitions.Count.ToString(), source is null ? "" : Place(source), symbol.Name.Split('.')[^1], owner, [], [], []);
    if (symbol is not IMethodSymbol method || source is null) return d;
    var implemented = method.ContainingType.AllInterfaces.SelectMany(type => type.GetMembers())
        .Where(member => SymbolEqualityComparer.Default.Equals(method.ContainingType.FindImplementationForInterfaceMember(member), method));
    d.overrides.AddRange(implemented.Append(method.OverriddenMethod).Where(member => member is not null).Select(member => DefinitionOf(member).id));
    return d;
}

record Definition(string id, string at, string name, string owner, List<string> overrides, List<string> calls, List<string> mentions);
