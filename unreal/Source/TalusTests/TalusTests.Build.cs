using UnrealBuildTool;

public class TalusTests : ModuleRules
{
	public TalusTests(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PrivateDependencyModuleNames.AddRange(new[]
		{
			"Core", "CoreUObject", "Engine", "PhysicsCore", "ProceduralMeshComponent", "TalusLibrary", "TalusRuntime",
		});
	}
}
