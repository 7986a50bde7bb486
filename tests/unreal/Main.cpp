// Runs the plugin's automation tests, and those in this folder. An argument filters them by name.

#include "Engine.h"
#include "TalusSubsystem.h"

int main(int Count, char** Arguments)
{
	UWorld::MakeSubsystem = [](UWorld* World) -> UTickableWorldSubsystem* { return NewObject<UTalusSubsystem>(World); };
	for (const auto& Module : StandIn::Modules)
	{
		Module->StartupModule();
	}
	const int Failures = FAutomationTestBase::RunAll(Count > 1 ? Arguments[1] : "");
	for (const UObject* Object : UObject::AllObjects)
	{
		delete Object;
	}
	return Failures == 0 ? 0 : 1;
}
