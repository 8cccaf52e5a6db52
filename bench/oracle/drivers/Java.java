// Prints the oracle of a Java repository, from javac's trees. The format is described in ../truth/truth.go.
//
//	java Java.java ROOT [CLASSPATH]
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class Java extends TreePathScanner<Void, Void> {
  static class Definition {
    int id;
    String at = "", name, owner = "";
    List<String> overrides = new ArrayList<>(), calls = new ArrayList<>(), mentions = new ArrayList<>();
  }

  final Map<Element, Definition> definitions = new LinkedHashMap<>();
  final List<String> unresolved = new ArrayList<>();
  JavacTask task;
  Trees trees;
  CompilationUnitTree unit;
  String file;

  public static void main(String[] arguments) throws Exception {
    Path root = Path.of(arguments[0]).toRealPath();
    List<Path> files = Files.walk(root).filter(p -> p.toString().matches("(?!.*(/resources/|module-info)).*\\.java")).sorted().toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, java.nio.charset.StandardCharsets.UTF_8);
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-cp", arguments.length > 1 ? arguments[1] : "");
    Java oracle = new Java();
    oracle.task = (JavacTask) compiler.getTask(null, manager, error -> {}, options, null, manager.getJavaFileObjectsFromPaths(files));
    oracle.trees = Trees.instance(oracle.task);
    Iterable<? extends CompilationUnitTree> units = oracle.task.parse();
    oracle.task.analyze();
    List<String> names = new ArrayList<>();
    for (CompilationUnitTree unit : units) {
      oracle.unit = unit;
      names.add(oracle.file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString());
      oracle.scan(unit, null);
    }
    String definitions = oracle.definitions.values().stream().map(d -> String.format(
        "{\"id\":\"%d\",\"at\":\"%s\",\"name\":\"%s\",\"owner\":\"%s\",\"overrides\":%s,\"calls\":%s,\"mentions\":%s}",
        d.id, d.at, d.name, d.owner, list(d.overrides), list(d.calls), list(d.mentions))).collect(Collectors.joining(","));
    System.out.write(String.format("{\"compiler\":\"javac %s\",\"files\":%s,\"definitions\":[%s],\"unresolved\":%s}",
        Runtime.version().feature(), list(names), definitions, oracle.unresolved).getBytes("UTF-8"));
    System.out.flush();
  }

  static String list(List<String> items) {
    return items.stream().map(item -> '"' + item + '"').toList().toString();
  }

  Definition definitionOf(Element element) {
    return definitions.computeIfAbsent(element, e -> {
      Definition d = new Definition();
      d.id = definitions.size();
      d.name = e.getSimpleName().toString();
      return d;
    });
  }

  long end(Tree tree) {
    return trees.getSourcePositions().getEndPosition(unit, tree);
  }

  String place(long position) {
    return file + ":" + unit.getLineMap().getLineNumber(position);
  }

  String start(Tree tree) {
    return place(trees.getSourcePositions().getStartPosition(unit, tree));
  }

  Element elementOf(Tree child) {
    return trees.getElement(new TreePath(getCurrentPath(), child));
  }

  void record(Element element, Tree nameTree, Object name, boolean isCall) {
    if (end(nameTree) < 0) return; // The compiler made it up.
    String at = place(end(nameTree) - 1);
    if (element != null && element.getKind() == ElementKind.CONSTRUCTOR) { // this(...), super(...) or Type::new
      definitionOf(element.getEnclosingElement()).mentions.add(at);
    } else if (element == null || element.asType().getKind() == TypeKind.ERROR) {
      unresolved.add(String.format("{\"at\":\"%s\",\"name\":\"%s\"}", at, name));
    } else {
      (isCall ? definitionOf(element).calls : definitionOf(element).mentions).add(at);
    }
  }

  static Object nameOf(Tree tree) {
    return tree instanceof MemberSelectTree select ? select.getIdentifier() : tree instanceof IdentifierTree plain ? plain.getName() : "";
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void v) {
    record(elementOf(call.getMethodSelect()), call.getMethodSelect(), nameOf(call.getMethodSelect()), true);
    return super.visitMethodInvocation(call, v);
  }

  @Override
  public Void visitNewClass(NewClassTree call, Void v) {
    Tree type = call.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : call.getIdentifier();
    record(elementOf(type), type, nameOf(type), true);
    return super.visitNewClass(call, v);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree reference, Void v) {
    record(trees.getElement(getCurrentPath()), reference, reference.getName(), false);
    return super.visitMemberReference(reference, v);
  }

  @Override
  public Void visitClass(ClassTree tree, Void v) {
    if (trees.getElement(getCurrentPath()) instanceof TypeElement type && !type.getSimpleName().isEmpty()) {
      definitionOf(type).at = start(tree);
    }
    return super.visitClass(tree, v);
  }

  @Override
  public Void visitMethod(MethodTree tree, Void v) {
    if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method && method.getKind() == ElementKind.METHOD && end(tree) >= 0) {
      Definition d = definitionOf(method);
      d.at = start(tree.getReturnType());
      d.owner = method.getEnclosingElement().getSimpleName().toString();
      addOverridden(method, method.getEnclosingElement().asType());
    }
    return super.visitMethod(tree, v);
  }

  void addOverridden(ExecutableElement method, TypeMirror type) {
    for (TypeMirror base : task.getTypes().directSupertypes(type)) {
      if (base.getKind() != TypeKind.DECLARED) continue;
      for (Element member : task.getTypes().asElement(base).getEnclosedElements()) {
        if (member instanceof ExecutableElement other && task.getElements().overrides(method, other, (TypeElement) method.getEnclosingElement())) {
          definitionOf(method).overrides.add(String.valueOf(definitionOf(other).id));
        }
      }
      addOverridden(method, base);
    }
  }
}
