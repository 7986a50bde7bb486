using UnrealBuildTool;

public class TalusEditor : ModuleRules
{
	public TalusEditor(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "AnimGraph", "Core", "CoreUObject", "Engine", "TalusRuntime" });
		PrivateDependencyModuleNames.AddRange(new[] { "AnimGraphRuntime", "BlueprintGraph", "TalusLibrary", "UnrealEd" });
	}
}
